package web_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/rig"
)

var screenshots = flag.String("screenshots", "", "a `FOLDER` for pictures of every page")

// browser is started by the first test that wants it, and shared, since starting it takes seconds.
var browser struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
	// Only the tab in front is drawn, so tests take turns.
	front sync.Mutex
}

func TestMain(m *testing.M) {
	status := database.Main(m)
	if browser.stop != nil {
		browser.stop()
	}
	os.Exit(status)
}

func startBrowser(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.IgnoreCertErrors, // the proxy's test makes its own certificate
		chromedp.StartTimeout(2*time.Minute), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, name := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(name, true))
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	browser.ctx, browser.stop = ctx, func() { stop(); stopAllocator() }
	browser.err = chromedp.Do(ctx)
}

type scripts bool

const (
	withScripts scripts = true
	noScripts   scripts = false
)

// A tab fails its test if a page throws, breaks its Content-Security-Policy or cannot load a file.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T, js scripts) tab {
	t.Helper()
	path := need.Program(t, "chromium")
	browser.once.Do(func() { startBrowser(path) })
	must(t, browser.err)
	browser.front.Lock()
	t.Cleanup(browser.front.Unlock)
	ctx, closeTab := chromedp.NewContext(browser.ctx)
	messages := chromedp.Console(ctx)
	var reader sync.WaitGroup
	reader.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if !strings.Contains(message.URL, "missing") {
				t.Errorf("the browser says: %s", message)
			}
		}
	})
	patient, cancel := context.WithTimeout(ctx, 5*time.Minute)
	t.Cleanup(func() { cancel(); closeTab(); reader.Wait() })
	_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: js == noScripts})
	must(t, err)
	b := tab{t, patient}
	b.do(chromedp.EmulateViewport(1280, 900))
	return b
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b tab) open(address string) { b.t.Helper(); b.do(chromedp.Navigate(address)) }
func (b tab) press(key string)    { b.t.Helper(); b.do(chromedp.KeyEvent(key)) }
func (b tab) click(css string)    { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(css))) }

// follow clicks something that loads another page, and waits for that page.
func (b tab) follow(css string) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, chromedp.Click(chromedp.CSS(css)))
	must(b.t, err)
}

// read works even where the page's own scripts are off.
func read[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	must(b.t, err)
	return value
}

// text returns what a person can see in an element, with single spaces.
func (b tab) text(css string) string {
	b.t.Helper()
	return strings.Join(strings.Fields(read[string](b, `document.querySelector("`+css+`")?.innerText ?? ""`)), " ")
}

func (b tab) waitFor(css, text string) {
	b.t.Helper()
	rig.Eventually(b.t, text+" in "+css, func() bool {
		// The page may be between two loads, so an error only means "not yet".
		seen, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.querySelector("`+css+`").innerText`))
		return strings.Contains(strings.Join(strings.Fields(seen), " "), text)
	})
}

// look sets the window's size and whether it is "light" or "dark".
func (b tab) look(width, height int64, scheme string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	must(b.t, err)
}

func (b tab) photograph(name string) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	must(b.t, err)
	must(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644))
}
