// A button that previews the first result while that result is below the viewport, and scrolls to it.

import { byId, html } from "./dom.js";

const findFirstCard = () => document.querySelector(".view:not([hidden]) .results .card");

function updatePreview() {
  const card = findFirstCard();
  const values = [...(card?.querySelectorAll(".result-value") ?? [])].map((element) => element.textContent);
  const target = card?.querySelector(".chance, tbody tr");
  const button = byId("result-preview");
  button.hidden = !target || target.getBoundingClientRect().bottom <= innerHeight;
  const label = [card?.querySelector("h2").textContent, `${values.join(" → ")} ↓`];
  // Replacing the children between pointerdown and pointerup would cancel the click.
  if (button.textContent !== label.join("")) button.replaceChildren(html("span", {}, label[0]), html("strong", {}, label[1]));
}

export function initializePreview() {
  byId("result-preview").addEventListener("click", () => findFirstCard().closest(".view > *").scrollIntoView());
  new MutationObserver(updatePreview).observe(document.querySelector("main"), { childList: true, subtree: true });
  for (const type of ["scroll", "resize"]) addEventListener(type, updatePreview);
}
