//go:build e2e

package e2e

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"inquest/e2e/rig"
)

// browser is a Chromium whose console must stay free of errors.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) *browser {
	ctx, cancel := context.WithTimeout(context.Background(), 2*rig.Patience)
	ctx, quit := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.StartTimeout(rig.Patience))...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var listening sync.WaitGroup
	t.Cleanup(func() { closeTab(); quit(); cancel(); listening.Wait() })
	b := &browser{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 900))
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.IsException()) {
				t.Errorf("the console says %s, at %s", message, message.URL)
			}
		}
	})
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// follow does something that loads a page, which must then hold some text.
func (b *browser) follow(step chromedp.Action[chromedp.Void], want string) {
	b.t.Helper()
	if _, err := chromedp.RunResponse(b.ctx, step); err != nil {
		b.t.Fatal(err)
	}
	if text := evaluate[string](b, "document.body.innerText"); !strings.Contains(text, want) {
		b.t.Fatalf("%s lacks %q:\n%s", evaluate[string](b, "location.href"), want, text)
	}
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func TestClickingFromTheOverviewToAVictimsPostMortem(t *testing.T) {
	t.Parallel()
	demo, b := rig.Host(t).StartDemo(), openBrowser(t)
	b.follow(chromedp.Navigate(demo.URL), "Simulated cluster")
	b.follow(click("#open a"), "Nodes against time")
	b.follow(click("button[value=acknowledge]"), "acknowledged by root")
	incident := evaluate[string](b, "location.pathname")
	b.follow(click("#victims td a"), "the system, not this job")
	job := evaluate[string](b, "location.pathname")
	b.do(click("[data-copy]"), chromedp.WaitVisible(chromedp.Search("//button[.='Copied']")))

	b.do(chromedp.KeyEvent("/\b")) // the driver types the slash too, which a keyboard does not
	b.follow(chromedp.KeyEvent("nid001017\r"), "Node of simulated")

	b.follow(chromedp.Navigate(demo.URL+"/alerts"), "Firing")
	b.do(click("#firing details:last-child summary"))
	b.follow(click("#firing details[open] button"), "End now")

	b.expectToFitAPhone(demo.URL, "/", "/incidents", incident, "/jobs", job, "/nodes", "/nodes/simulated/nid001017", "/alerts", "/actions", "/stuck", incident+"/notices",
		"/incidents/declare?cause=filesystem&all_nodes=true&since=9h", "/report", "/search?q=nid", "/signin")
}

// brokenWord returns a word of a table that runs over two lines, if there is one.
const brokenWord = `(() => {
	for (const cell of document.querySelectorAll("td, th")) {
		for (let texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), text; text = texts.nextNode();) {
			for (const word of text.parentElement.closest("pre") ? [] : text.data.matchAll(/\w+/g)) {
				const range = new Range();
				range.setStart(text, word.index);
				range.setEnd(text, word.index + word[0].length);
				// An ellipsis splits a word into two boxes on one line.
				if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) return word[0];
			}
		}
	}
	return "";
})()`

func (b *browser) expectToFitAPhone(base string, paths ...string) {
	b.t.Helper()
	const phone = 375
	b.do(chromedp.EmulateViewport(phone, 700))
	for _, path := range paths {
		b.follow(chromedp.Navigate(base+path), "inquest")
		if width := evaluate[int](b, "document.documentElement.scrollWidth"); width > phone {
			b.t.Errorf("%s is %d pixels wide on a phone", path, width)
		}
		if word := evaluate[string](b, brokenWord); word != "" {
			b.t.Errorf("%s breaks the word %q on a phone", path, word)
		}
	}
}

// startView runs `inquest view`, and returns its URL.
func startView(t *testing.T, db string) (*rig.Process, string) {
	host := rig.Host(t)
	address := host.FreeAddress()
	view := host.Spawn(rig.Binary(t), "view", "--config", os.DevNull, "--db", db, "--listen", address, "--timezone", "UTC")
	rig.Eventually(t, "view's address", func() error {
		if !strings.Contains(view.Log(), address) {
			return errors.New(view.Log())
		}
		return nil
	})
	return view, "http://" + address
}

func TestBrowsingAnImportedHistoryLeavesItUnchanged(t *testing.T) {
	t.Parallel()
	history, db := sampleHistory(t), rig.Dir(t)+"/history.db"
	exports, _ := filepath.Glob(history + "/*.txt")
	mustInquest(t, append([]string{"import", "--db", db, "--timezone", "UTC", "--logs", history + "/logs", history + "/topology.conf"}, exports...)...)
	before := rig.Host(t).MustRun("sha256sum", db)
	view, url := startView(t, db)
	b := openBrowser(t)
	b.follow(chromedp.Navigate(url), "21,725\njobs ended")
	b.follow(chromedp.Navigate(url+"/incidents?kind=switch"), "Switch leaf")
	b.follow(click(".incidents a"), "What its victims printed")
	incident := evaluate[string](b, "location.pathname")
	if text := evaluate[string](b, `document.getElementById("as-text").textContent`); !strings.Contains(text, "What to do") {
		t.Errorf("the incident's text has no advice:\n%s", text)
	}
	b.do(click("[data-copy]"), chromedp.WaitVisible(chromedp.Search("//button[.='Copied']")))
	b.follow(click("#evidence a"), "the system, not this job")
	b.expectToFitAPhone(url, "/", incident, "/jobs?since=2026-09-03&until=2026-09-03", "/nodes")

	view.End(os.Interrupt)
	if after := rig.Host(t).MustRun("sha256sum", db); after != before {
		t.Error("view changed the store")
	}
}

func TestAJobsNameStaysTextInTheBrowser(t *testing.T) {
	t.Parallel()
	const name = `<script>console.error('ran')</script><img src=x>`
	history := rig.WriteFile(t, "sacct.txt", "JobID|JobName|User|State|ExitCode|Submit|Start|End|NodeList\n"+
		"7|"+name+"|alice|FAILED|1:0|2026-09-03T10:00:00|2026-09-03T10:00:00|2026-09-03T11:00:00|n01\n")
	db := rig.Dir(t) + "/inquest.db"
	mustInquest(t, "import", "--db", db, history)
	_, url := startView(t, db)
	b := openBrowser(t)
	b.follow(chromedp.Navigate(url+"/jobs"), name[:30])
	b.follow(click("td a"), name)
}
