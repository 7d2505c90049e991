const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}+#]/gu, "");

for (const listing of document.querySelectorAll(".listing")) {
  const input = listing.querySelector("input");
  const status = listing.querySelector("output");
  const rows = [...listing.querySelectorAll("details")];
  listing.querySelector(".search").hidden = false;
  input.addEventListener("input", () => {
    const wanted = plain(input.value);
    for (const row of rows) row.hidden = !plain(row.dataset.names).includes(wanted);
    const shown = rows.filter((row) => !row.hidden).length;
    listing.classList.toggle("searched", wanted !== "");
    status.textContent = wanted ? `${shown || "None"} of the ${rows.length} listed` : "";
  });
}
