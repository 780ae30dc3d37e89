// Copies commands, and keeps a match's standings fresh.
"use strict";

// Browsers offer the clipboard only over HTTPS and on localhost.
for (const button of navigator.clipboard ? document.querySelectorAll(".copy") : []) {
  button.hidden = false;
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// Replaces only what has changed, so that a reader keeps their place.
function update(fresh) {
  for (const selector of [".heading", "#standings"]) {
    const [shown, wanted] = [document, fresh].map((page) => page.querySelector(selector));
    if (!shown.isEqualNode(wanted)) shown.replaceWith(wanted);
  }
}

async function follow() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(10000) });
    if (response.status === 404) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    const closed = !fresh.querySelector("[data-live]");
    update(fresh);
    document.getElementById("offline").hidden = true;
    if (closed) return document.getElementById("unclosed").remove();
  } catch {
    document.getElementById("offline").hidden = false;
  }
  followSoon();
}

// A tab that nobody is looking at asks for nothing: it gets no animation frame.
function followSoon() {
  setTimeout(() => requestAnimationFrame(follow), 1500);
}

if (document.querySelector("[data-live]")) followSoon();
