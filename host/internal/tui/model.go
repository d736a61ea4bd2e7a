package tui

import (
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/music"
)

const (
	keptMessages = 20
	messageTime  = 6 * time.Second
	silence      = -60 // decibels at the foot of the level meter
)

type overlay int

const (
	noOverlay overlay = iota
	helpOverlay
	pickerOverlay
	optionsOverlay
)

// model is the dashboard's state. Only bubbletea's goroutine uses it.
type model struct {
	Config
	controls         Controls
	board            *board
	shown            *board // the board itself, or a snapshot during a pause
	input            live.PortStatus
	level            int // of the meter, in cells
	computerKeyboard computerKeyboard
	piano            piano

	width, height int
	page          int // 0 is the overview, and then one for each plugin
	scroll        int
	overlay       overlay
	cursor        int // in the picker
	editor        optionEditor
	paused        bool
	end           *endMsg

	messages  []string
	notice    string
	noticedAt time.Time

	screen, sheet canvas
	picture       string // empty once it is out of date
}

type (
	secondMsg struct{}
	fadeMsg   struct{}
)

func newModel(config Config) *model {
	m := &model{Config: config, board: newBoard(config.Plugins), input: live.PortStatus{Name: config.Input}}
	m.shown, m.computerKeyboard.down = m.board, map[rune]music.PitchSet{}
	m.showNotice(config.Notice)
	return m
}

func after(wait time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(wait, func(time.Time) tea.Msg { return msg })
}

func (m *model) Init() tea.Cmd { return after(time.Second, secondMsg{}) }

func (m *model) Update(msg tea.Msg) (_ tea.Model, next tea.Cmd) {
	switch msg := msg.(type) {
	case []any:
		for _, each := range msg {
			if m.apply(each) {
				m.picture = ""
			}
		}
		if m.end != nil {
			return m, tea.Quit
		}
		return m, nil
	case secondMsg:
		m.tick()
		next = after(time.Second, secondMsg{})
	case fadeMsg:
		m.computerKeyboard.fade(time.Now())
	case tea.KeyPressMsg:
		next = m.press(msg)
	case tea.KeyReleaseMsg:
		m.computerKeyboard.release(msg.Code)
	case tea.BlurMsg: // the releases would go to another window
		m.computerKeyboard.silence()
	case tea.KeyboardEnhancementsMsg:
		m.computerKeyboard.releases = msg.SupportsEventTypes()
	case tea.ColorProfileMsg:
		m.piano.colourless = msg.Profile < colorprofile.ANSI
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	}
	m.picture = ""
	return m, next
}

// apply takes in messages from the session, and reports whether it changes the picture.
func (m *model) apply(msg any) bool {
	switch msg := msg.(type) {
	case *engine.Update:
		return m.board.apply(msg)
	case keys:
		m.board.keys = msg
	case live.Sung:
		m.board.sung = msg
	case resetMsg:
		m.board.reset(float64(msg))
	case levelMsg:
		before := m.level
		m.level = max(scale(1-float64(msg)/silence, meterWidth), before-1)
		return m.level != before
	case messageMsg:
		m.messages = append(m.messages[max(len(m.messages)+1-keptMessages, 0):], string(msg))
		m.showNotice(string(msg))
	case live.PortStatus:
		if msg.Ask && !m.input.Ask {
			m.overlay = pickerOverlay
		} else if !msg.Ask && m.input.Ask && m.overlay == pickerOverlay {
			m.overlay = noOverlay
		}
		m.input = msg
	case endMsg:
		m.end = &msg
	}
	return true
}

func (m *model) showNotice(notice string) { m.notice, m.noticedAt = notice, time.Now() }

func (m *model) tick() {
	m.board.settle()
	if time.Since(m.noticedAt) > messageTime {
		m.notice = ""
	}
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	if m.overlay == pickerOverlay && m.pick(name) || m.overlay == optionsOverlay && m.editOptions(key) {
		return nil
	}
	switch name {
	case "q", "Q", "ctrl+c":
		return tea.Quit
	case "ctrl+z":
		m.computerKeyboard.silence()
		return tea.Suspend
	case "ctrl+l":
		return tea.ClearScreen
	case "ctrl+s":
		if m.controls.Save != nil {
			m.apply(messageMsg(m.controls.Save()))
		}
	case "r", "R":
		m.computerKeyboard.silence()
		m.controls.Reset()
		m.pause(false)
	case "space":
		m.pause(!m.paused)
	case "?", "f1":
		m.toggle(helpOverlay)
	case "i", "I":
		if m.controls.Choose != nil {
			m.toggle(pickerOverlay)
		}
	case "m", "M":
		if len(m.board.controls()) > 0 {
			m.toggle(optionsOverlay)
		}
	case "z", "Z":
		m.computerKeyboard.shiftOctave(-1)
	case "x", "X":
		m.computerKeyboard.shiftOctave(1)
	default:
		if !m.navigate(name) && key.Mod&(tea.ModCtrl|tea.ModAlt|tea.ModSuper) == 0 {
			m.computerKeyboard.press(unicode.ToLower(key.Code), key.Mod.Contains(tea.ModShift), time.Now())
			return after(ringing, fadeMsg{})
		}
	}
	return nil
}

// navigate reports whether a key moves among the pages or along one.
func (m *model) navigate(key string) bool {
	pages := 1 + len(m.board.panels)
	switch key {
	case "tab", "right":
		m.page, m.scroll, m.overlay = (m.page+1)%pages, 0, noOverlay
	case "shift+tab", "left":
		m.page, m.scroll, m.overlay = (m.page+pages-1)%pages, 0, noOverlay
	case "esc":
		if m.overlay == noOverlay {
			m.page = 0
		}
		m.scroll, m.overlay = 0, noOverlay
	case "down":
		m.scroll += 3
	case "up":
		m.scroll -= 3
	case "pgdown":
		m.scroll += m.height / 2
	case "pgup":
		m.scroll -= m.height / 2
	default:
		return false
	}
	return true
}

// pick reports whether a key is the port picker's.
func (m *model) pick(key string) bool {
	switch key {
	case "up":
		m.cursor--
	case "down":
		m.cursor++
	case "enter":
		m.overlay = noOverlay
		if m.cursor < len(m.input.Ports) {
			m.controls.Choose(m.input.Ports[m.cursor])
		}
	default:
		return false
	}
	m.cursor = max(min(m.cursor, len(m.input.Ports)-1), 0)
	return true
}

func (m *model) toggle(o overlay) {
	if m.overlay == o {
		o = noOverlay
	}
	m.overlay, m.scroll = o, 0
}

func (m *model) pause(paused bool) {
	m.paused, m.shown = paused, m.board
	if m.controls.Pause != nil {
		m.controls.Pause(paused)
	} else if paused {
		m.shown = m.board.snapshot()
	}
}
