// Package browser drives Chromium in a test.
package browser

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/need"
)

var screenshots = flag.String("screenshots", "", "a `FOLDER` for pictures of every page")

// chromium is started by the first test that wants it, and shared, since starting it takes seconds.
var chromium struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// Stop is for the end of TestMain.
func Stop() {
	if chromium.stop != nil {
		chromium.stop()
	}
}

func start(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.IgnoreCertErrors, // the proxy's test makes its own certificate
		chromedp.StartTimeout(2*time.Minute), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, name := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(name, true))
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	chromium.ctx, chromium.stop = ctx, func() { stop(); stopAllocator() }
	chromium.err = chromedp.Do(ctx)
}

// A Tab fails its test if a page throws, breaks its Content-Security-Policy or
// cannot load a file. A page whose address has "missing" in it may be a 404.
type Tab struct {
	T   *testing.T
	Ctx context.Context

	tolerated *sync.Map
	motion    string
}

// Open returns a window with cookies of its own, as on another machine.
func Open(t *testing.T) Tab {
	t.Helper()
	// The full browser would also draw its own toolbars, which doubles the work.
	path := need.Program(t, "chromium-headless-shell")
	chromium.once.Do(func() { start(path) })
	Tab{T: t}.must(chromium.err)
	return open(chromium.ctx, t, chromedp.WithNewBrowserContext())
}

// Another returns a second tab of the same browser.
func (b Tab) Another() Tab { return open(b.Ctx, b.T) }

func open(parent context.Context, t *testing.T, options ...chromedp.ContextOption) Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(parent, options...)
	patient, cancel := context.WithTimeout(ctx, 5*time.Minute)
	b := Tab{t, patient, new(sync.Map), "reduce"}
	messages := chromedp.Console(ctx)
	var reader sync.WaitGroup
	reader.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if !strings.Contains(message.URL, "missing") && !b.tolerates(fmt.Sprint(message)) {
				t.Errorf("the browser says: %s", message)
			}
		}
	})
	t.Cleanup(func() { cancel(); closeTab(); reader.Wait() })
	b.Look(1280, 900, "light")
	return b
}

// WithMotion lets pages animate. Other tabs ask for reduced motion, since drawing
// the frames with no graphics card doubles a test's cost.
func (b Tab) WithMotion() Tab {
	b.T.Helper()
	b.motion = "no-preference"
	b.Scheme("light")
	return b
}

// CountAnimations returns a function that says how many the page's scripts have started since.
func (b Tab) CountAnimations() func() int {
	b.T.Helper()
	Read[int](b, `{
		const animate = Element.prototype.animate;
		Element.prototype.animate = function (...how) { window.animations++; return animate.apply(this, how); };
		window.animations = 0;
	}`)
	return func() int { return Read[int](b, "window.animations") }
}

// Tolerate lets the browser complain of a text.
func (b Tab) Tolerate(text string) { b.tolerated.Store(text, true) }

func (b Tab) tolerates(message string) bool {
	for text := range b.tolerated.Range {
		if strings.Contains(message, text.(string)) {
			return true
		}
	}
	return false
}

func (b Tab) must(err error) {
	b.T.Helper()
	if err != nil {
		b.T.Fatal(err)
	}
}

// WithoutScripts turns JavaScript off.
func (b Tab) WithoutScripts() Tab {
	b.T.Helper()
	_, err := chromedp.Call(b.Ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.must(err)
	return b
}

// Do runs steps that must work.
func (b Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.T.Helper()
	b.must(chromedp.Do(b.Ctx, steps...))
}

// Go loads a page.
func (b Tab) Go(address string) { b.T.Helper(); b.Do(chromedp.Navigate(address)) }

// Press types keys.
func (b Tab) Press(keys string) { b.T.Helper(); b.Do(chromedp.KeyEvent(keys)) }

// Click uses the mouse.
func (b Tab) Click(css string) { b.T.Helper(); b.Do(chromedp.Click(chromedp.CSS(css))) }

// Follow clicks something that loads another page, and waits for that page.
func (b Tab) Follow(css string) {
	b.T.Helper()
	_, err := chromedp.RunResponse(b.Ctx, chromedp.Click(chromedp.CSS(css)))
	b.must(err)
}

// Read works even where the page's own scripts are off.
func Read[T any](b Tab, expression string) T {
	b.T.Helper()
	value, err := chromedp.Run(b.Ctx, chromedp.Evaluate[T](expression))
	b.must(err)
	return value
}

func textOf(css string) string {
	return fmt.Sprintf(`[document.querySelector(%q)].map((e) => e?.checkVisibility() ? e.innerText : "")[0].split(/\s+/).join(" ").trim()`, css)
}

// Text returns what a person can see in an element, with single spaces.
func (b Tab) Text(css string) string { b.T.Helper(); return Read[string](b, textOf(css)) }

// WaitFor waits until an element shows a text.
func (b Tab) WaitFor(css, text string) {
	b.T.Helper()
	b.Until(fmt.Sprintf("%s.includes(%q)", textOf(css), text))
}

// Until waits for an expression to be true.
func (b Tab) Until(expression string) {
	b.T.Helper()
	for deadline := time.Now().Add(client.Patience); time.Now().Before(deadline); time.Sleep(15 * time.Millisecond) {
		// The page may be between two loads, so an error only means "not yet".
		if holds, _ := chromedp.Run(b.Ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); holds {
			return
		}
	}
	b.T.Fatalf("gave up waiting for %s on a page that says:\n%s", expression, b.Text("body"))
}

// Look sets the window's size and whether it is "light" or "dark".
func (b Tab) Look(width, height int64, scheme string) {
	b.T.Helper()
	b.Do(chromedp.EmulateViewport(width, height))
	b.Scheme(scheme)
}

// Scheme is "light" or "dark".
func (b Tab) Scheme(scheme string) {
	b.T.Helper()
	_, err := chromedp.Call(b.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: b.motion}},
	})
	b.must(err)
}

// Photograph saves a picture of the page, if -screenshots asks for them.
func (b Tab) Photograph(name string) {
	b.T.Helper()
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(b.Ctx, chromedp.FullScreenshot(100))
	b.must(err)
	b.must(os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644))
}
