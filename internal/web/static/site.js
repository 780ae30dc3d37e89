// Copies commands, and keeps a match's standings fresh.
"use strict";

// Browsers offer the clipboard only over HTTPS and on localhost.
function offerToCopy(part) {
  for (const button of navigator.clipboard ? part.querySelectorAll(".copy") : []) {
    button.hidden = false;
    button.ariaLive = "polite";
  }
}

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches(".copy")) return;
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});

// Replaces only what has changed, so that a reader keeps their place.
function update(fresh) {
  offerToCopy(fresh);
  for (const selector of [".heading", "#standings", "#invitation"]) {
    const [shown, wanted] = [document, fresh].map((page) => page.querySelector(selector));
    if (!shown.isEqualNode(wanted)) shown.replaceWith(wanted);
  }
}

async function follow() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(10000) });
    if (response.status === 404) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    update(new DOMParser().parseFromString(await response.text(), "text/html"));
    document.getElementById("offline").hidden = true;
  } catch {
    document.getElementById("offline").hidden = false;
  }
  followSoon();
}

// A tab that nobody is looking at asks for nothing: it gets no animation frame.
function followSoon() {
  setTimeout(() => requestAnimationFrame(follow), document.querySelector(".state.closed") ? 3000 : 1500);
}

offerToCopy(document);
if (document.querySelector("[data-live]")) followSoon();
