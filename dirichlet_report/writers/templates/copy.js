// A formula is a drawing, so a copy gets its TeX in its place.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const range = selection.getRangeAt(0).cloneRange();
  const formulaAround = (node) => (node.closest ? node : node.parentElement).closest("[data-tex]");
  const first = formulaAround(range.startContainer);
  const last = formulaAround(range.endContainer);
  if (first) range.setStartBefore(first);
  if (last) range.setEndAfter(last);

  const copy = document.createElement("div");
  copy.append(range.cloneContents());
  const formulas = copy.querySelectorAll("[data-tex]");
  if (formulas.length === 0) return;
  for (const formula of formulas) formula.replaceWith(formula.dataset.tex);
  document.body.append(copy); // only what is laid out has lines
  event.clipboardData.setData("text/plain", copy.innerText);
  event.clipboardData.setData("text/html", copy.innerHTML);
  copy.remove();
  event.preventDefault();
});
