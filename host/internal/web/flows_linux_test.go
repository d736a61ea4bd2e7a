package web

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

// reload lets the page's writes end first, as the time that a person takes does. A report keeps nothing.
func reload(p visitor) {
	p.Helper()
	p.evaluate(`(window.stale = true, location.protocol === "file:" ? location.reload() :
		indexedDB.open("tutti").onsuccess = ({ target }) =>
			(target.result.transaction(["entries", "files"], "readwrite").oncomplete = () => location.reload()))`)
	// Until it has painted, a page gets no input.
	see(p, `!window.stale && all("main").length && performance.getEntriesByName("first-contentful-paint").length`, 1)
}

// filter types a text into the filter, and waits until the address has it.
func filter(p visitor, text string) {
	p.Helper()
	see(p, fmt.Sprintf(`(one("input[type=search]").value = %q,
		one("input[type=search]").dispatchEvent(new Event("input")))`, text), true)
	see(p, `new URLSearchParams(location.hash.split("?")[1]).get("q") ?? ""`, text)
}

// chooseIn chooses a value in an output's column.
func chooseIn(p visitor, output, value string) {
	p.Helper()
	list := fmt.Sprintf(`one("select[name$='.%s']")`, output)
	see(p, fmt.Sprintf(`(%[1]s.value = %[2]q, %[1]s.selectedIndex >= 0 && %[1]s.dispatchEvent(new Event("change")))`,
		list, value), true)
}

// reportOn runs tutti classify, and returns the address of its report.
func reportOn(t testing.TB, plugins string, args ...string) string {
	out := filepath.Join(t.TempDir(), "report.html")
	cmd := tutti(t, plugins, append([]string{"classify", "--report", out}, args...)...)
	if text, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return "file://" + out
}

// saveChords writes 49 triads, one a second, in A minor and some semitones higher.
func saveChords(t testing.TB, folder, name string, semitones int) string {
	triads := [][]int{{45, 57, 60, 64}, {41, 57, 60, 65}, {50, 57, 62, 65}, {40, 56, 59, 64}}
	var notes []music.Note
	for i := range 49 {
		for _, pitch := range triads[i%len(triads)] {
			notes = append(notes, music.Note{
				Start: float64(i), End: float64(i) + 0.95, Pitch: music.Pitch(pitch + semitones), Velocity: 80,
			})
		}
	}
	var file bytes.Buffer
	if err := midifile.Write(&file, music.Events(notes, nil), nil); err != nil {
		t.Fatal(err)
	}
	return save(t, folder, name, file.Bytes())
}

// testMainFlows is what every browser must do with the bundled plugins.
func testMainFlows(p visitor, openReport func(address string) visitor) {
	see(p, `text("[data-plugin=chord] .status")`, "ready")
	p.hold("HK")
	p.hold("D")
	see(p, headline+`.startsWith("Am")`, true)
	p.release("DHK")

	p.press("Files")
	folder := p.TempDir()
	p.pick(saveChords(p, folder, "first.mid", 0), saveChords(p, folder, "second.mid", 2))
	see(p, listed, "first.mid|second.mid")
	testBrowsing(p)
	huge := save(p, p.TempDir(), "huge.wav", nil)
	if err := os.Truncate(huge, maxUploadBytes+1); err != nil {
		p.Fatal(err)
	}
	p.pick(huge)
	see(p, tally, "1 of 3 results")
	filter(p, "over the limit")
	p.press("Key: A minor")
	see(p, listed, "huge.wav")
	p.press("Clear")
	see(p, `all(".dropzone").length`, 1)

	testBrowsing(openReport(reportOn(p, "", folder)))
}

// testBrowsing filters the table, and goes to a piece with its chart and back, with reloads on the way.
func testBrowsing(p visitor) {
	const piece = `text(".piece > .heading h2").split("/").pop() + (painted(".lane canvas") > 3)`
	filter(p, "B minor")
	see(p, listed, "second.mid")
	reload(p)
	p.press("second.mid")
	see(p, piece, "second.midtrue")
	reload(p)
	see(p, piece, "second.midtrue")
	see(p, `text(".chart-chord").startsWith("Bm|G|Em|F#|")`, true)
	see(p, `(all(".chart-cell")[1].click(), text(".chart-cell[aria-current] .chart-chord"))`, "G")
	p.press("Play")
	see(p, `notesPlayed > 0`, true)
	p.evaluate(`history.back()`)
	see(p, listed+`+document.activeElement.textContent`, "second.midsecond.mid")
	p.evaluate(`history.forward()`)
	see(p, piece, "second.midtrue")
	p.press("All results")
	filter(p, "")
	chooseIn(p, "key", "A minor")
	see(p, listed, "first.mid")
}
