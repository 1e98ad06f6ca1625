// The WebGL2 plumbing: programs, vertex layouts and off-screen targets.

/** @typedef {Record<string, number | number[]>} Uniforms */

export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    const logs = [vertex, fragment].map((source, stage) => {
      const shader = gl.createShader(stage === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
      if (!shader) throw new Error("WebGL2 could not make a shader.");
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error([...logs, gl.getProgramInfoLog(this.program)].join("\n"));
    }
  }

  /**
   * Makes this the current program. Values that it has no use for are ignored.
   * @param {Uniforms} uniforms
   */
  use(uniforms) {
    const { gl, program } = this;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const location = gl.getUniformLocation(program, name);
      if (typeof value === "number") gl.uniform1f(location, value);
      else if (value.length === 2) gl.uniform2fv(location, value);
      else if (value.length === 3) gl.uniform3fv(location, value);
      else gl.uniformMatrix4fv(location, false, value);
    }
  }
}

/** Vertices, drawn once for each of a list of instances. */
export class Batch {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Float32Array} vertices
   * @param {number[]} vertexLayout The size of each attribute, in floats.
   * @param {number[]} instanceLayout Likewise; their locations follow the vertices'.
   */
  constructor(gl, vertices, vertexLayout, instanceLayout) {
    this.gl = gl;
    this.array = gl.createVertexArray();
    this.vertices = gl.createBuffer();
    this.instances = gl.createBuffer();
    this.stride = instanceLayout.reduce((a, b) => a + b, 0);
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.vertices);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    describe(gl, vertexLayout, 0, 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    describe(gl, instanceLayout, vertexLayout.length, 1);
  }

  /**
   * Replaces the vertices.
   * @param {Float32Array} vertices
   */
  load(vertices) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.vertices);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
    return this;
  }

  /** @type {(mode: number, first: number, count: number, instances: number[]) => void} */
  draw(mode, first, count, instances) {
    const { gl } = this;
    if (count === 0 || instances.length === 0) return;
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(instances), gl.STREAM_DRAW);
    gl.drawArraysInstanced(mode, first, count, instances.length / this.stride);
  }
}

/** @type {(gl: WebGL2RenderingContext, layout: number[], firstLocation: number, divisor: number) => void} */
function describe(gl, layout, firstLocation, divisor) {
  const stride = 4 * layout.reduce((a, b) => a + b, 0);
  let offset = 0;
  layout.forEach((size, i) => {
    gl.enableVertexAttribArray(firstLocation + i);
    gl.vertexAttribPointer(firstLocation + i, size, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(firstLocation + i, divisor);
    offset += 4 * size;
  });
}

/**
 * A square depth texture to draw into, left bound as the only texture that shaders read.
 * @type {(gl: WebGL2RenderingContext, size: number) => WebGLFramebuffer}
 */
export function shadowTarget(gl, size) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  const target = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, target);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  gl.drawBuffers([gl.NONE]);
  return target;
}

/**
 * Colour and depth, without antialiasing, which would blend two ids into a third. The result gives it a size.
 * @type {(gl: WebGL2RenderingContext) => (width: number, height: number) => WebGLFramebuffer}
 */
export function idTarget(gl) {
  const target = gl.createFramebuffer();
  const buffers = [
    { buffer: gl.createRenderbuffer(), format: gl.RGBA8, attachment: gl.COLOR_ATTACHMENT0 },
    { buffer: gl.createRenderbuffer(), format: gl.DEPTH_COMPONENT24, attachment: gl.DEPTH_ATTACHMENT },
  ];
  return (width, height) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    for (const { buffer, format, attachment } of buffers) {
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
    }
    return target;
  };
}
