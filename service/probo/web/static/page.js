// Comforts only: every form and link works without this file.

// A link marked data-inline gives way to the part of its page that it points at.
async function inline(link) {
  const waiting = Object.assign(document.createElement("p"), { className: "soft", textContent: link.dataset.inline });
  link.replaceWith(waiting);
  try {
    const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
    waiting.replaceWith(page.querySelector(link.hash) ?? link);
  } catch {
    waiting.replaceWith(link);
  }
}

document.querySelectorAll("a[data-inline]").forEach(inline);

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

// The next page can arrive between the two clicks of a double click, with another button under the pointer.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

addEventListener("submit", (event) => event.target.setAttribute("aria-busy", "true"));
addEventListener("pageshow", () => document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy"));
