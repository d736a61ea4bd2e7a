package web

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const (
	chartChords  = `text(".chart-chord")`
	chartStrings = `one(".chart-diagrams svg").textContent`
)

// brokenWords lists the texts of one word that take two lines.
const brokenWords = `all(%q).filter((element) => {
	const range = new Range();
	range.selectNodeContents(element);
	return range.getClientRects().length > 1;
}).map((element) => element.textContent)`

// karaoke has a bar each of C, F, G and C, with words.
var karaoke = must(filepath.Abs("../../midifile/testdata/lyrics.kar"))

// TestChart chooses the chord plugin alone, so its bars must come from a hidden one.
func TestChart(t *testing.T) {
	chrome := chromium(t, chromedp.Flag("autoplay-policy", "no-user-gesture-required"))
	t.Run("page", func(t *testing.T) {
		p := open(chrome, t, serve(t, tutti(t, "", "web", "--plugins", "chord")))
		p.drop(karaoke)
		testChart(p)
		p.see(`(one(".chart [name=capo]").value = "5", one(".chart [name=capo]").dispatchEvent(new Event("change")))`,
			true)
		p.see(chartChords, "G|C|D|G")
		p.see(`text(".chart-facts").includes("Capo 5")`, true)
		testChartDownloads(p, "--capo", "5")
	})
	t.Run("tuning", func(t *testing.T) {
		p := open(chrome, t, serve(t, tutti(t, "", "web", "--plugins", "chord")))
		p.see(`text(".status")`, "ready")
		p.setOption("chord", "baritone")
		p.see(tuning, "D|G|B|E")
		p.drop(karaoke)
		p.see(chartStrings+` + one(".chart [name=tuning]").value`, "DGBEbaritone")
		testChartDownloads(p, "--tuning", "baritone")
	})
	t.Run("small screens", func(t *testing.T) {
		sheet := filepath.Join(t.TempDir(), "sheet.html")
		must(tutti(t, "", "chord", "sheet", karaoke, "--out", sheet).Output())
		p := open(chrome, t, reportOn(t, "", "--plugins", "chord", karaoke))
		testLongWords(p, ".chart-words")
		p.do(chromedp.EmulateViewport(844, 340))
		p.see(`(named("Play along").scrollIntoView({ block: "end" }), innerHeight)`, 340)
		p.press("Play along")
		p.see(fmt.Sprintf(inView, ".chart-cell[aria-current]"), true)
		p.press("Pause")
		testLongWords(open(chrome, t, "file://"+sheet), ".words")
	})
	t.Run("report", func(t *testing.T) {
		page := filepath.Join(t.TempDir(), "report.html")
		must(tutti(t, "", "classify", "--plugins", "chord", "--report", page, karaoke).Output())
		p := open(chrome, t, "file://"+page)
		testChart(p)
		p.see(`all(".chart select").length`, 0)
		testChartDownloads(p)
	})
}

func testChart(p tab) {
	const playing = `text(".chart-cell[aria-current] .chart-chord")`
	p.see(chartChords, "C|F|G|C")
	p.see(`text(".chart-words")`, "Kettle|on the|stove a-|gain now")
	p.see(`text(".chart figcaption") + all(".chart-strokes i").length`, "C|F|G16")
	p.see(playing, "")
	// The bars stand in one column of a short box, so that they must scroll.
	p.see(`(one(".chart-sections").style.height = "80px", one(".chart-bars").style.display = "block",
		all(".chart-cell")[2].click(), true)`, true)
	p.see(`one(".chart-sections").scrollTop > all(".chart-cell")[0].offsetHeight`, true)
	p.see(playing+` + text(".position")`, "G0:04 / 0:07")
	p.press("Play along")
	p.see(`all(".chart-cell")[2].hasAttribute("aria-current")`, false)

	p.see(`(window.print = () => (window.printed = true), true)`, true)
	p.press("Print")
	p.see("printed", true)
	media := func(name string) {
		must(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name}))
	}
	media("print")
	p.see(`all("button, canvas").length + text(".chart-title") + `+chartChords, "0lyricsC|F|G|C")
	media("screen")
	p.see(`(dispatchEvent(new Event("afterprint")), all(".printing").length)`, 0)
}

// testLongWords gives each of four bars two chords, with a long word under each.
func testLongWords(p tab, words string) {
	p.see(fmt.Sprintf(`all(%q).length`, words), 4)
	p.see(fmt.Sprintf(`(all(%q).forEach((word) => {
		word.textContent = "Remembering";
		word.parentElement.after(word.parentElement.cloneNode(true));
	}), all(%[1]q).length)`, words), 8)
	for _, width := range []int64{390, 768, 1280} {
		p.do(chromedp.EmulateViewport(width, 700))
		p.see(`innerWidth`, width)
		p.see(fmt.Sprintf(brokenWords, words)+` + `+flaws, "")
	}
}

// testChartDownloads compares each form with what the command writes.
func testChartDownloads(p tab, flags ...string) {
	downloads := p.TempDir()
	must(chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allow", DownloadPath: downloads,
	}))
	for form, name := range map[string]string{"ChordPro": "lyrics.cho", "HTML": "lyrics.html", "MIDI": "lyrics.mid"} {
		written := filepath.Join(p.TempDir(), name)
		must(tutti(p, "", append([]string{"chord", "sheet", karaoke, "--out", written}, flags...)...).Output())
		want := must(os.ReadFile(written))
		p.press(form)
		eventually(p, name+" to be what the command writes", func() bool {
			got, _ := os.ReadFile(filepath.Join(downloads, name))
			return bytes.Equal(got, want)
		})
	}
}
