/** @import {Message, Request} from "./messages.js" */

// In milliseconds: how long the server may be silent before it is asked, and then before it is given up.
const quietWhileIdle = 15_000;
const quietWhileAsked = 2000;
const pingTimeout = 5000;

/** A socket that comes back by itself. It never sends a request twice. */
export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #retry = 0;
  #heard = 0;
  #pinged = 0;
  #wanted = false;
  /** A request has no answer yet, or the first view has not come. */
  waiting = true;

  /** @param {{query: () => string, hear: (message: Message) => void, lose: () => void}} page */
  constructor(page) {
    this.page = page;
    setInterval(() => this.#watch(), 1000);
    addEventListener("offline", () => this.#socket && this.#drop());
    const hurry = () => this.#wanted && !this.#socket && this.open();
    addEventListener("online", hurry);
    document.addEventListener("visibilitychange", hurry);
  }

  get online() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  open() {
    this.close();
    const address = new URL(`play/socket?${this.page.query()}`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    socket.onmessage = ({ data }) => this.#take(JSON.parse(data));
    socket.onclose = () => this.#drop();
    this.#socket = socket;
    this.#wanted = true;
    this.#heard = this.#pinged = performance.now() + pingTimeout; // a server that is busy has longer to answer at first
  }

  close() {
    clearTimeout(this.#retry);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#wanted = false;
    this.waiting = true;
  }

  /** @param {Request} request */
  send(request) {
    this.waiting = true;
    this.#heard = performance.now();
    this.#socket?.send(JSON.stringify(request));
  }

  /** @param {Message} message */
  #take(message) {
    this.#heard = performance.now();
    this.#pinged = 0;
    if (message.answered) {
      this.waiting = false;
      this.#failures = 0;
    }
    if (message.end?.then === "retry") this.#drop();
    else if (message.end) this.close();
    this.page.hear(message);
  }

  #drop() {
    this.close();
    this.#wanted = true;
    // A roomful of browsers should not all come back in the same instant.
    const pause = Math.min(200 * 2 ** this.#failures++, 4000) * (0.5 + Math.random());
    this.#retry = setTimeout(() => this.open(), pause);
    this.page.lose();
  }

  // A network that is cut closes nothing, so only silence shows it.
  #watch() {
    const now = performance.now();
    if (!this.#socket) return;
    if (this.#pinged && now - this.#pinged > pingTimeout) this.#drop();
    else if (!this.#pinged && now - this.#heard > (this.waiting ? quietWhileAsked : quietWhileIdle)) {
      this.#pinged = now;
      this.#socket.send('{"do":"ping"}');
    }
  }
}
