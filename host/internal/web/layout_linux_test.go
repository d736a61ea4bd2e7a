package web

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"
)

// flaws lists the texts that are cut off, or printed over another.
// A text may be scrolled away, or left out whole from a list that keeps what fits.
const flaws = `(() => {
  const found = [], boxes = [], range = new Range();
  const texts = document.createTreeWalker(all("main")[0], NodeFilter.SHOW_TEXT);
  next: while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (!data.trim() || !parentElement.checkVisibility({ visibilityProperty: true })) continue;
    const layer = parentElement.closest(".stage"); // cards scroll behind it
    range.selectNode(texts.currentNode);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      const box = { data, layer, left: left + 1, right: right - 1, top: top + height / 4, bottom: bottom - height / 4 };
      let scrolls = false, seen = true;
      for (let around = parentElement; around; around = around.parentElement) {
        const { overflowX, clipPath } = getComputedStyle(around), edge = around.getBoundingClientRect();
        if (clipPath !== "none") continue next;
        if (overflowX === "visible" && around !== document.body) continue;
        const fits =
          box.left >= edge.left && box.right <= edge.right && box.top >= edge.top && box.bottom <= edge.bottom;
        if (around.matches(".earlier, .reasons") && (box.top > edge.bottom || box.left > edge.right)) continue next;
        scrolls ||= overflowX === "auto";
        seen &&= fits;
        if (!fits && !scrolls) found.push("cut: " + data);
      }
      if (!seen) continue;
      const under = boxes.find((o) => o.layer === layer &&
        o.left < box.right && box.left < o.right && o.top < box.bottom && box.top < o.bottom);
      if (under) found.push(data + " over " + under.data);
      boxes.push(box);
    }
  }
  return found;
})()`

// inView says whether the first of some elements is on top at its own centre.
const inView = `((element, { x, y, width, height } = element.getBoundingClientRect()) =>
	element.contains(document.elementFromPoint(x + width / 2, y + height / 2)))(one(%q))`

// noteNames records what the lane for the headline writes.
const noteNames = `Boolean(CanvasRenderingContext2D.prototype.fillText = new Proxy(
	CanvasRenderingContext2D.prototype.fillText, { apply: (write, pen, args) =>
		(pen.canvas.closest(".leading") && window.written.add(args[0]), write.apply(pen, args)) }))`

func testLayout(p tab) {
	folder := p.TempDir()
	long := "Sonata " + strings.Repeat("quasi_una_fantasia_", 4) + ".mid"
	saveChords(p, folder, long, 4)
	save(p, folder, "broken.mid", []byte("words"))
	for i := range 14 {
		save(p, folder, fmt.Sprintf("minuet %d.mid", i), minuet())
	}
	p.drop(folder)
	p.see(tally, "16 results, 1 with errors")
	p.see(noteNames, true)
	for _, width := range []int64{390, 768, 1280} {
		p.do(chromedp.EmulateViewport(width, 700))
		p.see(`(scrollTo(0, 0), one(".scroller").scrollTo(0, 0), innerWidth)`, width)
		p.see(flaws, "")
		p.see(`(one("thead [aria-label='Explain Valence']").click(), text(":popover-open b"))`, "Valence")
		p.see(`(one(":popover-open").hidePopover(), all("[aria-sort]").length)`, 0)
		p.see(`(scrollTo(0, 1e5), one(".scroller").scrollTo(1e5, 1e5), one(".scroller").scrollTop > 0)`, true)
		p.see(fmt.Sprintf(inView, "thead th:last-child button"), true)
		p.see(fmt.Sprintf(inView, "tbody tr:last-child .open"), true)

		p.see(`Boolean(window.written = new Set())`, true)
		p.press(long)
		p.see(`[...written].sort()`, "A,C#m,F#m,G#")
		p.see(flaws, "")
		p.see(`(scrollTo(0, 1e5), scrollY > 0)`, true)
		p.see(fmt.Sprintf(inView, ".piece h2"), true)
		p.press("All results")
	}
}
