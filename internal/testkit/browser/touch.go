package browser

import (
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// AsPhone makes the window 360 pixels wide, with a touch screen and no mouse.
func (b Tab) AsPhone() Tab {
	b.T.Helper()
	b.Do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return b
}

// Tap touches the link or button whose name starts with a text, once nothing covers it.
func (b Tab) Tap(name string) {
	b.T.Helper()
	middle := fmt.Sprintf(`[...document.querySelectorAll("a, button, label")]
		.filter((e) => e.checkVisibility() && (e.ariaLabel ?? e.innerText).trim().startsWith(%q))
		.map((e) => {
			e.scrollIntoView({block: "nearest"});
			const box = e.getBoundingClientRect();
			const at = [box.x + box.width / 2, box.y + box.height / 2];
			return e.contains(document.elementFromPoint(...at)) && at;
		}).find(Boolean)`, name)
	var at []float64
	for len(at) == 0 { // the page may be drawn again between the two
		b.Until(middle)
		at = Read[[]float64](b, "("+middle+") ?? []")
	}
	for _, touch := range []input.DispatchTouchEventParams{
		{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}},
		{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}},
	} {
		_, err := chromedp.Call(b.Ctx, input.DispatchTouchEvent, touch)
		b.must(err)
	}
}
