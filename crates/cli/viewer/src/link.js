// The calls that a live page makes to its server. `src/serve/view.rs` answers them.

/** A new number makes the page a new client, which is sent everything afresh. */
const newPage = () => crypto.getRandomValues(new Uint32Array(1))[0];

export class Link {
  #page = newPage();

  /**
   * Calls a method of the server.
   * @param {string} method
   * @param {object} params
   */
  async call(method, params = {}) {
    return (await this.#post("rpc", { jsonrpc: "2.0", id: 0, method, params })).result;
  }

  /** What the page lacks. One that is lost may have held shapes, so the next starts again. */
  async frame() {
    try {
      return await this.#post("frame", null);
    } catch (error) {
      this.#page = newPage();
      throw error;
    }
  }

  /** @type {(route: string, message: object | null) => Promise<any>} */
  async #post(route, message) {
    const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
    const reply = await fetch(`/${route}?${this.#page}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${encodeURIComponent(token)}` },
      body: message && JSON.stringify(message),
    })
      .then((response) => response.json())
      .catch(() => ({ error: { message: "The server does not answer." } }));
    if (reply.error) throw new Error(reply.error.message);
    return reply;
  }
}
