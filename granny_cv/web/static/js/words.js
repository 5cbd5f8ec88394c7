let catalogues = null;

export async function loadWords() {
  while (!catalogues) {
    catalogues = await fetch("/api/words").then((response) => response.json()).catch(() => null);
    if (!catalogues) await new Promise((resolve) => setTimeout(resolve, 1500));
  }
}

export const t = (key, blanks = {}) =>
  catalogues[document.documentElement.lang][key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);

export const knows = (key) => key in catalogues.en;

/** A count of half apples as people write it: 7 is "3½". */
export function figures(halves, signed = false) {
  const size = Math.abs(halves);
  const sign = halves < 0 ? "−" : signed && halves > 0 ? "+" : "";
  return sign + (size === 1 ? "" : Math.floor(size / 2)) + (size % 2 ? "½" : "");
}

export const callText = (call) => (call === "granny-apples" ? t("granny-apples") : figures(call));
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
