package web

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

const (
	listed  = `text("tbody .open")`
	tally   = `text(".stack > .heading h2")`
	working = `text(".working p")`
)

func testFilesView(chrome context.Context, t *testing.T, bundled, stranger, plugins string) {
	fresh := func(t *testing.T, plugin sdk.Plugin) tab { return open(chrome, t, listenTo(t, serverOf(plugin))) }
	t.Run("uploads", func(t *testing.T) { testUploads(open(chrome, t, stranger), plugins) })
	t.Run("report", func(t *testing.T) {
		testReport(open(chrome, t, reportOn(t, plugins, "--plugins", "gallery", collection(t, 120))))
	})
	t.Run("filters", func(t *testing.T) {
		p := fresh(t, catalogue)
		p.drop(save(t, t.TempDir(), "songs.csv", []byte(songs)))
		testFilters(p)
		testExports(p)
	})
	t.Run("filters in a report", func(t *testing.T) {
		r := NewReport(report.Run{Engine: serverOf(catalogue).Engine})
		_, keep := r.Classify(t.Context(), inputs.Bytes("songs.csv", []byte(songs)))
		keep()
		var page bytes.Buffer
		if err := r.Write(&page); err != nil {
			t.Fatal(err)
		}
		testFilters(open(chrome, t, "file://"+save(t, t.TempDir(), "report.html", page.Bytes())))
	})
	t.Run("repeats and removal", func(t *testing.T) { testRepeats(fresh(t, fake.Gallery)) })
	t.Run("what is kept", func(t *testing.T) { testKeeping(fresh(t, fake.Gallery)) })
	t.Run("interruptions", func(t *testing.T) { testInterruptions(chrome, t) })
	t.Run("main flows", func(t *testing.T) {
		testMainFlows(open(chrome, t, bundled), func(address string) visitor { return open(chrome, t, address) })
	})
	t.Run("layout", func(t *testing.T) { testLayout(open(chrome, t, bundled)) })
}

// download presses a button, and returns the file that it gives.
func (p tab) download(button, name string) (data []byte) {
	folder := p.TempDir()
	must(chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allow", DownloadPath: folder,
	}))
	p.press(button)
	eventually(p, name, func() bool {
		data, _ = os.ReadFile(filepath.Join(folder, name))
		return len(data) > 0
	})
	return data
}

func testUploads(p tab, plugins string) {
	folder := collection(p, 2)
	names := []string{"0000.mid", awkward, "coded.csv", "broken.mid"}
	p.drop(filepath.Join(folder, names[0]), filepath.Join(folder, names[1]),
		save(p, folder, names[2], []byte("song,1\n")), save(p, folder, names[3], []byte("words")))
	p.see(listed, "0000.mid|"+shown+"|song|broken.mid")
	p.see(`text("tbody .error").includes("not a MIDI file")`, true)
	p.press("Total")
	p.see(listed, "song|0000.mid|"+shown+"|broken.mid")
	p.press("Total")
	p.see(listed, shown+"|0000.mid|song|broken.mid")

	names = []string{awkward, "0000.mid", "coded.csv", "broken.mid"}
	classify := tutti(p, plugins, append([]string{"classify", "--plugins", "gallery", "--format", "csv"}, names...)...)
	classify.Dir = folder
	want, _ := classify.Output() // one file is broken
	if got := p.download("CSV", "tutti.csv"); string(got) != command.ByteOrderMark+string(want) {
		p.Errorf("downloaded\n%s\nwant\n%s", got, want)
	}
	var results []struct{ File string }
	if err := json.Unmarshal(p.download("JSON", "tutti.json"), &results); err != nil || len(results) != 4 ||
		results[0].File != awkward {
		p.Errorf("downloaded %v: %v", results, err)
	}

	testPiece(p)
	p.press("Play live")
	p.see(headline+`.startsWith("#")`, true)
	p.press("Files")
	p.press("All results")
	p.press("Clear")
	p.drop(folder)
	p.see(`text(".files .heading h2")`, "3 results, 1 with errors")

	p.drop(save(p, folder, "all.zip", []byte("PK")))
	p.see(`text(".files .heading h2")`, "4 results, 2 with errors")
	if got := p.download("CSV", "tutti.csv"); !regexp.MustCompile(`\nall.zip,.*unpack it`).Match(got) {
		p.Errorf("no row for the refused upload in\n%s", got)
	}
}

// testPiece opens the minuet from the table and plays it.
func testPiece(p tab) {
	p.press(shown)
	p.see(`text(".piece .heading h2").split("/").pop() + document.title.includes("hacked")`, shown+"false")
	p.see(`painted(".lane canvas") > 5 && painted(".lane canvas") === all(".lane").length`, true)
	p.see(`all(".piece [data-output$=total]").length + "," + all(".piece [data-output$=guess]").length`, "1,0")
	p.press("Play")
	p.see(`notesPlayed > 0 && all(".piece [data-output$=guess]").length`, 1)
	p.press("Pause")
}

func testReport(p tab) {
	p.see(`text(".pager > span")`, "1–50 of 120")
	p.see(`all("[data-output$=level] .spread i").length > 0 && all("[data-output$=spot] .scatter").length`, 120)
	p.press("Next page")
	reload(p)
	p.see(`text(".pager > span")`, "51–100 of 120")
	p.do(chromedp.SendKeys(chromedp.CSS("input[type=search]"), "IMG SRC=X ONERROR [31m.mid"))
	p.see(listed, shown)
	testPiece(p)
}

// catalogue answers for each row of a table with that row's cells.
var catalogue = sdk.Plugin{
	Info: sdk.Info{Name: "catalogue", Title: "Catalogue", Version: "1"},
	Load: func(sdk.Options) (*sdk.Model, error) {
		spec := sdk.Spec{Inputs: []sdk.Input{{Medium: features.Table}}, Outputs: []sdk.Output{
			{ID: "key", Title: "Key", Kind: sdk.Class, Labels: []string{"A major", "A minor", "Ab minor", "B minor"}},
			{ID: "home", Title: "Home", Kind: sdk.Class, Labels: []string{"East Asia", "Southeast Asia"}},
			{ID: "fame", Title: "Fame", Kind: sdk.Text},
			{ID: "period", Title: "Period", Kind: sdk.Class, Labels: []string{"baroque", "romantic", "modern"}},
			{ID: "line", Title: "Line", Kind: sdk.Number},
		}}
		return &sdk.Model{Spec: spec, Start: func(sdk.Session) sdk.Listener { return cataloguer{} }}, nil
	},
}

type cataloguer struct{}

func (cataloguer) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	for _, row := range frame.Rows {
		summary := []sdk.Prediction{{Output: "line", Value: float64(row.Line)}}
		for i, output := range []string{"key", "home", "fame", "period"} {
			summary = append(summary, sdk.Prediction{Output: output, Label: row.Cells[1+i]})
		}
		answers.Records = append(answers.Records, sdk.Record{ID: row.Cells[0], Summary: summary})
	}
	return nil
}

const songs = `one,A minor,East Asia,Dvořák's,modern
two,Ab minor,Southeast Asia,East Asia,baroque
"thr""ee",A major,Southeast Asia,none,romantic
four,A minor,Southeast Asia,none,baroque
`

func testFilters(p tab) {
	p.see(listed, `one|two|thr"ee|four`)
	for _, c := range [][2]string{
		{"a MINOR", "one|four"},
		{"B minor", ""},
		{"A♭ minor", "two"},
		{"minor", "one|two|four"},
		{"East Asia", "one|two"},
		{"home: east asia", "one"},
		{"baroque A min", "four"},
		{"dvorak", "one"},
		{"ou, period: baroque", "four"},
		{"line: 2", "two"},
		{"", `one|two|thr"ee|four`},
	} {
		filter(p, c[0])
		p.see(listed, c[1])
	}
	p.see(`[...one("select[name$=period]").options].map((option) => option.text)`, "All,baroque,romantic,modern")
	chooseIn(p, "line", "2 to 2.50")
	p.see(listed, "two")
	p.press("Line: 2 to 2.50")
	chooseIn(p, "home", "Southeast Asia")
	p.press("Period")
	p.see(listed, `two|four|thr"ee`)
	chooseIn(p, "home", "All")
	filter(p, "minor")
	p.press("Period")
	p.see(listed+"+"+tally, "one|two|four3 of 4 results")
	reload(p)
	p.see(listed+`+one("input[type=search]").value`, "one|two|fourminor")
}

// testExports goes on from testFilters.
func testExports(p tab) {
	p.press("Period")
	p.see(`one("[aria-label='Remove songs.csv: two']").click()`, "undefined")
	p.see(listed, "four|one")
	reload(p)
	p.see(tally, "2 of 3 results")
	var ids []string
	text := bytes.TrimPrefix(p.download("CSV", "tutti.csv"), []byte(command.ByteOrderMark))
	for _, cells := range must(csv.NewReader(bytes.NewReader(text)).ReadAll()) {
		ids = append(ids, cells[1])
	}
	var results []struct{ ID string }
	err := json.Unmarshal(p.download("JSON", "tutti.json"), &results)
	if got := fmt.Sprint(ids, results, err); got != "[id four one] [{four} {one}] <nil>" {
		p.Errorf("the downloads hold %s", got)
	}
}

func testRepeats(p tab) {
	folder := collection(p, 3)
	p.drop(folder)
	p.see(tally, "3 results")
	p.drop(folder, save(p, p.TempDir(), "0000.mid", must(os.ReadFile(filepath.Join(folder, "0000.mid")))))
	p.see(`text(".files > [role=alert]")+`+tally, "4 files had been added before.3 results")

	// One note louder, so of the same size.
	edited := minuet()
	edited[bytes.LastIndexByte(edited, 0x90)+2]++
	p.drop(save(p, p.TempDir(), awkward, edited))
	p.see(tally, "4 results")
	for _, left := range []string{"3 results", "2 results"} {
		p.see(`one("tbody .remove").click()`, "undefined")
		p.see(tally, left)
	}
	p.press("Undo")
	p.see(tally, "3 results")
	p.press("Clear")
	p.see(`text(".undo p") + all(".dropzone").length`, "Cleared 3 files.1")
	p.press("Undo")
	p.press("Undo")
	p.see(tally, "4 results")
	reload(p)
	p.see(tally, "4 results")
}

// kept waits until the browser holds so many entries and copies of files.
func kept(p tab, counts string) {
	p.Helper()
	p.see(`(indexedDB.open("tutti").onsuccess = ({ target }) => {
		const reading = target.result.transaction(["entries", "files"]);
		const counts = ["entries", "files"].map((table) => reading.objectStore(table).count());
		reading.oncomplete = () => (window.kept = counts.map((count) => count.result));
	}, window.kept)`, counts)
}

func testKeeping(p tab) {
	folder := p.TempDir()
	small, large := save(p, folder, "small.mid", minuet()), save(p, folder, "large.mid", minuet())
	// The second file seems larger than all that the browser may keep.
	p.see(`Boolean(Object.defineProperty(File.prototype, "size", { get() {
		return this.name === "large.mid" ? 3e8 : this.slice().size } }))`, true)
	p.drop(small, large)
	p.see(tally, "2 results")
	kept(p, "2,1")
	_ = os.Remove(small)
	reload(p)
	p.press("small.mid")
	p.see(`painted(".lane canvas") > 5`, true)
	p.press("Next")
	p.see(`text(".piece .notice").includes("Add it again") && all(".piece [data-output$=total]").length`, 1)
	p.press("All results")
	p.press("Clear")
	kept(p, "0,0")
	p.see(`history.back()`, "undefined")
	p.see(`location.hash.includes("piece") && all(".dropzone").length`, 1)

	reload(p)
	p.see(`Boolean(Date.now = ((now) => () => now() - 8 * 86400e3)(Date.now))`, true)
	p.drop(large)
	kept(p, "1,1")
	reload(p)
	kept(p, "0,0")
}

func testInterruptions(chrome context.Context, t *testing.T) {
	// The server classifies so many files. Then it hangs, or is gone.
	var allowed atomic.Int32
	var gone atomic.Bool
	var current atomic.Pointer[server]
	current.Store(serverOf(fake.Gallery))
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api/classify" || allowed.Add(-1) >= 0 {
			current.Load().handler().ServeHTTP(w, r)
			return
		}
		if !gone.Load() {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(listening.Close)
	p, folder := open(chrome, t, listening.URL+"/"), collection(t, 12)

	allowed.Store(3)
	p.drop(folder)
	p.see(working, "9 files remain.")
	p.press("Stop")
	p.see(working+"+"+tally, "Stopped. 9 files remain.3 results")
	gone.Store(true)
	p.press("Go on")
	p.see(working+"+"+tally, "tutti does not answer. 9 files remain.3 results")
	p.press("Leave out")
	p.see(working, "")
	p.press("Undo")
	reload(p)
	p.see(working, "9 files remain.")
	allowed.Store(100)
	p.press("Go on")
	p.see(working+"+"+tally, "12 results")

	current.Store(serverOf(fake.Plugin))
	p.drop(save(t, folder, "late.mid", minuet()))
	p.see(working, "tutti now runs with other plugins or options: reload the page. 1 file remains.")
	reload(p)
	p.see(working+"+"+tally, "The plugins or their options have changed. 13 files remain.")
	p.press("Go on")
	p.see(working+"+"+tally, "13 results")
}
