package browser

// faults lists what would trouble a visitor on a small screen, a keyboard or a screen reader.
const faults = `(() => {
	const found = [];
	const all = (css) => [...document.querySelectorAll(css)].filter((e) => e.checkVisibility() && !e.closest("[aria-hidden]"));
	if (document.documentElement.scrollWidth > innerWidth) found.push("the page is wider than the window");
	for (const card of all(".card")) if (card.scrollWidth > card.clientWidth) found.push("spills: " + card.className);
	if (all("h1").length !== 1) found.push("not one h1");
	for (const e of all("a, button, input, select, progress")) {
		if (!(e.ariaLabel || e.labels?.length || e.innerText.trim())) found.push("no name: " + e.outerHTML);
	}
	const lightness = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((n) => ((n / 255 + 0.055) / 1.055) ** 2.4)
		.reduce((sum, n, i) => sum + n * [0.2126, 0.7152, 0.0722][i], 0.05);
	const behind = (e) => getComputedStyle(e).backgroundColor.startsWith("rgba") ? behind(e.parentElement) : getComputedStyle(e).backgroundColor;
	for (const e of all("body *").filter((e) => [...e.childNodes].some((n) => n.data?.trim()) && !e.matches(".spoken"))) {
		const ratio = lightness(getComputedStyle(e).color) / lightness(behind(e));
		if (Math.max(ratio, 1 / ratio) < (e.matches(".board i") ? 3 : 4.5)) found.push("faint: " + e.outerHTML);
	}
	for (const file of performance.getEntriesByType("resource")) if (!file.name.startsWith(origin)) found.push("loads " + file.name);
	return found;
})()`

// Check fails the test for each fault that the page has as it now looks, and photographs it.
func (b Tab) Check(name string) {
	b.T.Helper()
	for _, fault := range Read[[]string](b, faults) {
		b.T.Errorf("%s: %s", name, fault)
	}
	b.Photograph(name)
}
