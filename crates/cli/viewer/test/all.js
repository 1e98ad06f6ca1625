// One process for all the tests, so that they share a browser.

import "./page.test.js";
import "./framing.test.js";
import "./layout.test.js";
import "./keys.test.js";
import "./live.test.js";
