// The dialogs of who is playing. Signing in and out change the cookie, which no
// socket can do, so they are requests of their own.

/** @import {Me, Request} from "./messages.js" */
import { byId, write } from "./dom.js";

const account = byId("account", HTMLDialogElement);
const signIn = byId("sign-in", HTMLDialogElement);
const form = byId("sign-in-form", HTMLFormElement);
const otherTabs = new BroadcastChannel(location.pathname);

/**
 * @param {string} name
 * @param {URLSearchParams} [body]
 * @returns {Promise<string>} what went wrong, or ""
 */
async function post(name, body) {
  try {
    const response = await fetch(`play/${name}`, { method: "POST", body });
    return response.ok ? "" : await response.text();
  } catch {
    return "The server is not answering. Try again in a moment.";
  }
}

export class Account {
  #required = false;
  #hasCode = false;

  /** @param {{send: (request: Request) => void, pause: () => void, resume: () => void, restart: () => void}} page */
  constructor(page) {
    this.page = page;
    otherTabs.onmessage = page.restart;
    byId("me").onclick = () => account.showModal();
    byId("to-sign-in").onclick = () => this.askToSignIn();
    byId("show-code").onclick = () => page.send({ do: this.#hasCode ? "code" : "new-code" });
    byId("sign-out").onclick = () => this.#change("sign-out", "account-note");
    const rename = byId("rename", HTMLFormElement);
    rename.onsubmit = (event) => {
      event.preventDefault();
      page.send({ do: "name", text: new FormData(rename).get("name") });
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
      this.#change("sign-in", "sign-in-error", new URLSearchParams(fields));
    };
    // Neither a code nor a password stays in the page for the next person.
    account.onclose = () => {
      write("code", "");
      write("account-note", "");
      rename.reset();
    };
    signIn.onclose = () => {
      form.reset();
      write("sign-in-error", "");
      if (this.#required) signIn.showModal();
    };
    this.#askWhose(false);
  }

  get open() {
    return account.open;
  }

  /**
   * @param {string} name
   * @param {string} complaint the ID of the place for one
   * @param {URLSearchParams} [body]
   */
  async #change(name, complaint, body) {
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    write(complaint, "");
    this.page.pause(); // so that the guest's game is free, and their going is no news
    const error = await post(name, body);
    form.ariaBusy = null;
    write(complaint, error);
    if (error) return this.page.resume();
    otherTabs.postMessage(name);
    this.page.restart();
  }

  /** @param {boolean} ask */
  #askWhose(ask) {
    const whose = byId("whose", HTMLFieldSetElement);
    whose.hidden = whose.disabled = !ask;
  }

  /** @param {Me} me */
  show(me) {
    byId("me").hidden = false;
    byId("me").ariaLabel = `${me.name}: your account`;
    for (const id of ["name", "account-name", "guest-name"]) write(id, me.name);
    write("standing", me.shared ? "Signed in until this browser closes" : me.guest ? "A guest, whom this browser remembers" : "Signed in");
    write("show-code", me.hasCode ? "Show my code" : me.newcomer ? "Get my code" : "Make a new code, in place of the old");
    byId("sign-out").hidden = me.newcomer;
    byId("sign-out-warning").hidden = me.newcomer || me.hasPassword;
    this.#hasCode = me.hasCode;
    this.#askWhose(me.guest && !me.newcomer);
  }

  /** @param {string} code */
  showCode(code) {
    if (account.open) write("code", code);
  }

  /** @param {string} [code] from a link, which signs nobody in until the button is pressed */
  askToSignIn(code) {
    account.close();
    const login = form.querySelector("input");
    if (login && code) login.value = code;
    byId("password").hidden = Boolean(code);
    if (!signIn.open) signIn.showModal();
    if (code) form.querySelector("button")?.focus();
  }

  requireSignIn() {
    this.#required = true;
    byId("sign-in-close").hidden = true;
    if (!signIn.open) this.askToSignIn();
  }
}
