package tui

import (
	"cmp"
	"fmt"
	"math"

	tea "charm.land/bubbletea/v2"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

const meterWidth = 10

func (m *model) View() tea.View {
	if m.picture == "" {
		m.draw()
		m.picture = m.screen.String()
	}
	view := tea.View{Content: m.picture, AltScreen: true}
	if m.controls.Play != nil {
		view.KeyboardEnhancements = tea.KeyboardEnhancements{
			ReportEventTypes: true, ReportAllKeysAsEscapeCodes: true, ReportAssociatedText: true,
		}
		view.ReportFocus = true
	}
	return view
}

// lastPicture is the screen without the keyboard and the footer, which leaves room for a prompt.
func (m *model) lastPicture() string {
	m.board.settle()
	m.overlay, m.shown = noOverlay, m.board
	m.draw()
	return m.screen.part(0, 0, m.width, m.height-1-m.pianoHeight()).String()
}

func (m *model) pianoHeight() int {
	switch {
	case m.height >= 36:
		return 6
	case m.height >= 15:
		return 4
	}
	return 0
}

func (m *model) draw() {
	m.screen = m.screen.blank(m.width, m.height)
	body := m.screen.part(0, 1, m.width, m.height-2-m.pianoHeight())
	switch {
	case m.overlay == helpOverlay:
		m.sheet = m.help(body.width, body.height)
	case m.overlay == pickerOverlay:
		m.sheet = m.picker(body.width, body.height)
	case m.overlay == optionsOverlay:
		m.sheet = m.options(body.width, body.height)
	case m.page == 0:
		m.sheet = overview(m.sheet, m.shown.panels, body.width, body.height)
	default:
		m.sheet = closeUp(m.sheet, m.shown.panels[m.page-1], body.width, body.height)
	}
	hidden := m.sheet.height - body.height
	m.scroll = max(min(m.scroll, hidden), 0)
	body.paste(m.sheet.below(m.scroll))

	keys := m.shown.keys
	if m.Medium == features.Audio {
		keys = m.shown.heard()
	}
	m.piano.draw(m.screen.part(0, 1+body.height, m.width, m.pianoHeight()), m.shown, keys, m.computerKeyboard.letter)
	m.header(m.screen.part(1, 0, m.width-2, 1))
	m.footer(m.screen.part(1, m.height-1, m.width-2, 1), hidden)
}

func (m *model) header(c canvas) {
	seconds := int(m.board.time)
	c = c.until(c.right(0, faint, fmt.Sprintf("  %d:%02d", seconds/60, seconds%60)))
	if m.Recording != "" {
		c = c.until(c.right(0, style{ink: red}, fmt.Sprintf("  ● REC %.20s", m.Recording)))
	}
	if m.paused {
		c = c.until(c.right(0, style{ink: amber, bold: true}, "  paused"))
	}
	if m.Medium == features.Audio {
		c.part(c.width-meterWidth, 0, meterWidth, 1).bar(style{ink: green}, float64(m.level)/meterWidth)
		c = c.until(c.width - meterWidth - 2)
		if sung := m.shown.sung; sung.Pitch > 0 {
			nearest := math.Round(sung.Pitch)
			text := fmt.Sprintf("  %v %+3.0f cents", music.Pitch(nearest), 100*(sung.Pitch-nearest))
			c = c.until(c.right(0, strong, text))
		}
	}
	x := c.text(0, 0, strong, "tutti") + 2
	if m.input.Trouble != "" {
		c.text(c.text(x, 0, style{ink: amber}, m.input.Trouble), 0, faint, ": play the keys a to l, or 1 to 7")
	} else {
		c.text(x, 0, plain, m.input.Name)
	}
}

// footer gives the latest message or else the keys, and says if the page goes on.
func (m *model) footer(c canvas, hidden int) {
	if m.scroll < hidden {
		c = c.until(c.right(0, strong, " ↓ more"))
	} else if hidden > 0 {
		c = c.until(c.right(0, strong, " ↑ more"))
	}
	if m.notice != "" {
		c.text(0, 0, style{ink: amber}, m.notice)
		return
	}
	next := "overview"
	if m.page < len(m.board.panels) {
		next = m.board.panels[m.page].plugin.Name
	}
	hints := [][2]string{{"?", "help"}, {"q", "quit"}, {"space", "pause"}, {"r", "reset"}}
	if m.controls.Choose != nil {
		hints = append(hints, [2]string{"i", "input"})
	}
	if len(m.board.controls()) > 0 {
		hints = append(hints, [2]string{"m", "options"})
	}
	if m.controls.Save != nil && c.width >= 90 {
		hints = append(hints, [2]string{"ctrl+s", "save"})
	}
	x := 0
	for _, hint := range append(hints, [2]string{"tab", next}) {
		x = c.text(c.text(x, 0, strong, hint[0])+1, 0, faint, hint[1]) + 3
	}
}

func (m *model) help(width, height int) canvas {
	pause := "hold the picture; the music is still heard and recorded"
	if m.controls.Pause != nil {
		pause = "pause the replay"
	}
	lines := [][2]string{
		{"tab ← →", "each plugin in full, with its evidence; esc goes back"},
		{"↑ ↓", "scroll"},
		{"space", pause},
		{"r", "reset: the plugins forget what was played"},
		{"m", "the menu of options that can change while you play"},
		{"q", "quit"},
	}
	if m.controls.Save != nil {
		lines = append(lines, [2]string{"ctrl+s", "save what was played since the reset, as MIDI in this folder"})
	}
	if m.controls.Play != nil {
		lines = append(lines, [][2]string{
			{"i", "choose the MIDI input"},
			{},
			{"a s d f g …", "white keys from C; w e t y u o p are the black keys"},
			{"", "press several together for a chord, or add each with shift"},
			{"1 to 7", "the chords of C major"},
			{"z x", "an octave down, an octave up"},
		}...)
	}
	lines = append(lines, [][2]string{
		{},
		{"● ○ ▼ ▽", "a key down, a key that still sounds, the likeliest next notes"},
		{"◎", "the target on a plane"},
		{"0.4 ms ↻1", "a plugin's time to answer, and how often it was restarted"},
	}...)
	page := m.sheet.blank(width, max(height, len(lines)+2))
	inside := page.box("help", blue)
	for y, line := range lines {
		inside.text(0, y, strong, line[0])
		inside.text(13, y, plain, line[1])
	}
	return page
}

func (m *model) picker(width, height int) canvas {
	page := m.sheet.blank(width, height)
	inside := page.box("MIDI input", blue)
	if len(m.input.Ports) == 0 {
		inside.paragraph(plain,
			cmp.Or(m.input.Detail, m.input.Trouble)+". A keyboard that is plugged in later is picked up.")
		return page
	}
	inside.text(0, 0, faint, "↑ ↓ choose, enter listens, esc goes back")
	m.cursor = min(m.cursor, len(m.input.Ports)-1)
	list := inside.below(2)
	for i, port := range m.input.Ports {
		y, s := i-max(m.cursor+1-list.height, 0), plain
		if i == m.cursor {
			s = strong
			list.set(0, y, style{ink: blue}, "▶")
		}
		x := list.text(2, y, s, fmt.Sprintf("%2d  %s", port.Number, port.Name))
		if port.Name == m.input.Name && m.input.Trouble == "" {
			list.text(x+2, y, style{ink: green}, "in use")
		}
	}
	return page
}
