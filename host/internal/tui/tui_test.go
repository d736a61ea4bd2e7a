package tui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

// bench is a dashboard on a live session, without a terminal.
type bench struct {
	*model
	live *engine.Live
}

func newBench(t testing.TB, width, height int, plugins ...sdk.Plugin) bench {
	e := engine.New()
	for i, plugin := range plugins {
		loaded, err := engine.InProcess(plugin, nil)
		if err != nil {
			t.Fatal(err)
		}
		loaded.Name += fmt.Sprint(i)
		e.Plugins = append(e.Plugins, loaded)
	}
	m := newModel(Config{Plugins: e.Plugins, Medium: features.MIDI})
	live, err := e.Live(t.Context(), engine.LiveOptions{
		Medium: features.MIDI, Lockstep: true,
		OnUpdate: func(u engine.Update) { m.Update([]any{&u}) },
		OnReset:  func(time float64) { m.Update([]any{resetMsg(time)}) },
	})
	if err != nil {
		t.Fatal(err)
	}
	m.controls = Controls{
		Reset: live.Reset, Set: func(plugin, option, value string) { _ = live.Set(plugin, option, value) },
	}
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return bench{m, live}
}

func (b bench) strike(pitches ...uint8) {
	for _, pitch := range pitches {
		b.live.Play(music.Event{Kind: music.NoteOn, Number: pitch, Value: 80},
			music.Event{Kind: music.NoteOff, Number: pitch})
	}
}

func (b bench) key(code rune) { b.Update(tea.KeyPressMsg{Code: code}) }

// text returns the screen as a user reads it.
func (b bench) text() string { return ansi.Strip(b.View().Content) }

// everything returns each screenful of the page.
func (b bench) everything() string {
	all := b.text()
	for screen := all; strings.Contains(screen, "↓ more"); all += screen {
		b.key(tea.KeyDown)
		screen = b.text()
	}
	return all
}

func expect(t *testing.T, screen string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(screen) {
			t.Fatalf("no %s in:\n%s", pattern, screen)
		}
	}
}

func TestEveryHintIsDrawn(t *testing.T) {
	b := newBench(t, 80, 24, fake.Gallery)
	b.strike(50, 57, 64)
	b.key(tea.KeyTab)
	expect(t, b.everything(),
		`▄█▄█▄`, `Banner #64  E4  or other`, `│ #64 `, // headline
		`×  3  2  0  1  0`, `│  │  ●  │  │  │`, `E  A  D  G  B  E`, // fretboard
		`Guess C4`, `▼`, `▽`, // pitches
		`Step( [○●]){3}`,                  // pulse
		`Weight 4 g +E4`, `A g is a gram`, // note
		`autumn +[⠁-⣿]+ ■+·+ +70%`, `\+ long days`, `− <img`, // history, evidence
		`Lagos +■+·+ +70%`, `⣿.*●|●.*⣿`, `only a guess`, // map, remark
		`wild +┊ +hot`, `cold .*<i>mild</i>`, `◎`, `Spot 4, 3`, `Dot 3, 4`, // planes
		`Level 64 <dB> +■+·+`, `too <em>shy</em>`, `Novel 3`, `Footnote 42`)
}

var ownCodes = regexp.MustCompile("\x1b\\[0(;1)?(;4)?(;38;5;\\d+)?(;48;5;\\d+)?m|\n")

func TestEverySizeIsFilledExactlyWithText(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {81, 25}, {120, 36}, {250, 70}, {40, 15}, {27, 50}, {12, 6}, {3, 3},
		{1, 1}} {
		b := newBench(t, size[0], size[1], fake.Gallery, fake.Plugin, fake.Gallery)
		b.controls.Choose = func(ports.Port) {}
		name := "鍵盤 🎹 é " + fake.Escape + "\n\xff"
		b.Update([]any{live.PortStatus{Name: name, Ports: []ports.Port{{Name: name}}}, messageMsg(name)})
		for step, key := range []rune{0, 0, tea.KeyTab, tea.KeyPgDown, tea.KeyPgDown, tea.KeyTab, '?', 'i',
			tea.KeyEscape} {
			b.strike([]uint8{0, 127, 61}[:min(step, 3)]...)
			b.key(key)
			picture := b.View().Content
			if strings.ContainsFunc(ownCodes.ReplaceAllString(picture, ""), func(r rune) bool { return r < ' ' }) {
				t.Fatalf("%v, step %d: a control character in %q", size, step, picture)
			}
			lines := strings.Split(picture, "\n")
			if len(lines) != size[1] || slices.ContainsFunc(lines, func(line string) bool {
				return ansi.StringWidth(line) != size[0]
			}) {
				t.Fatalf("%v, step %d: the picture has another size:\n%s", size, step, picture)
			}
		}
	}
}

func TestManyPluginsScroll(t *testing.T) {
	b := newBench(t, 80, 24, slices.Repeat([]sdk.Plugin{fake.Plugin}, 20)...)
	all := b.everything()
	for i := range 20 {
		expect(t, all, fmt.Sprintf("╭ fake%d ", i))
	}
}

func TestPauseResetAndHealth(t *testing.T) {
	b := newBench(t, 80, 24, fake.Plugin)
	b.strike(60, 62)
	b.key(tea.KeySpace)
	b.strike(64)
	expect(t, b.text(), "paused", "Notes 2 ")
	b.key(tea.KeySpace)
	expect(t, b.text(), "Notes 3 ")

	b.key('r')
	late := engine.Update{Plugin: b.Plugins[0], Time: b.live.Time()}
	late.Timeline = []engine.Prediction{
		{Prediction: sdk.Prediction{Output: "count", Value: 4}, Of: &b.Plugins[0].Spec.Outputs[0]},
	}
	b.Update([]any{&late})
	expect(t, b.text(), "Notes – ")

	b.Update([]any{&engine.Update{Plugin: b.Plugins[0], Err: errors.New("it crashed")}})
	expect(t, b.text(), "× restarting", "it crashed")
	b.Update([]any{&engine.Update{Plugin: b.Plugins[0], Recovered: true}})
	b.strike(65, 67)
	expect(t, b.text(), "↻1", "Notes 2 ")
}

func TestASilentPluginShowsAsLate(t *testing.T) {
	b := newBench(t, 80, 24, fake.Plugin, fake.Plugin)
	b.Update([]any{&engine.Update{Plugin: b.Plugins[0], Time: 3, Latency: time.Millisecond}})
	b.Update(secondMsg{})
	expect(t, b.text(), "0:03", "fake0 ─+ ● 1.0 ms", "fake1 ─+ ▲ 3000 ms")
}

func TestPickerOpensWhenThereIsAChoice(t *testing.T) {
	b, chosen := newBench(t, 80, 24, fake.Plugin), ""
	b.controls.Choose = func(port ports.Port) { chosen = port.Name }
	b.Update([]any{live.PortStatus{
		Trouble: "none chosen", Ask: true, Ports: []ports.Port{{Name: "Piano"}, {Number: 1, Name: "Organ"}},
	}})
	b.key(tea.KeyDown)
	b.key(tea.KeyDown)
	expect(t, b.text(), "0  Piano", "▶  1  Organ")
	b.key(tea.KeyEnter)
	if chosen != "Organ" || strings.Contains(b.text(), "Piano") {
		t.Errorf("chose %q:\n%s", chosen, b.text())
	}
}

func TestKeyboardFollowsTheHands(t *testing.T) {
	b := newBench(t, 80, 24, fake.Plugin)
	for pitch := music.Pitch(21); pitch <= 108; pitch++ {
		var down keys
		down.held.Put(pitch)
		down.sounding.Put(pitch)
		b.Update([]any{down})
		if keyboard := strings.Join(strings.Split(b.text(), "\n")[19:], "\n"); strings.Count(keyboard, "●") != 1 {
			t.Fatalf("%v:\n%s", pitch, keyboard)
		}
	}
}

// say has the gallery answer with its banner and grip, or abstain if there are no pitches.
func (b bench) say(time float64, name string, pitches ...int) {
	u := engine.Update{Plugin: b.Plugins[0], Time: time}
	for _, id := range []string{"banner", "grip"} {
		p := sdk.Prediction{Output: id, Time: time, Label: name, Display: name, Pitches: pitches, Frets: []int{4, 3}}
		if pitches == nil {
			p = sdk.Prediction{Output: id, Time: time, Abstain: name}
		}
		u.Timeline = append(u.Timeline, engine.Prediction{Prediction: p, Of: u.Plugin.Spec.Output(id)})
	}
	b.Update([]any{&u})
}

func TestTheLastChordStaysAndTheHistorySkipsPausesAndPassingNames(t *testing.T) {
	b := newBench(t, 120, 60, fake.Gallery)
	b.key(tea.KeyTab)
	b.say(1, "E", 52, 56, 59)
	expect(t, b.text(), "Banner E  E3 G#3 B3")
	b.say(3, "no chord")
	b.say(4, "E", 52, 56, 59)
	b.say(6, "Asus4", 57, 62, 64) // revised at once
	b.say(6.1, "F5", 53, 60)      // built on
	b.say(6.6, "Fm", 53, 56, 60)
	lit := b.View().Content
	b.say(9, "no chord")
	expect(t, b.text(), "Banner Fm  F3 Ab3 C4", "│ E › Fm ", "4  3")
	if bold := "\x1b[0;1mFm"; !strings.Contains(lit, bold) || strings.Contains(b.View().Content, bold) {
		t.Errorf("the chord is not dimmed:\n%s", b.View().Content)
	}
}

func TestATakeIsSavedButNeverOverAFile(t *testing.T) {
	b, take, name := newBench(t, 200, 24, fake.Plugin), &live.Take{}, filepath.Join(t.TempDir(), "take.mid")
	b.controls.Save = func() string { return save(take, name) }
	for _, want := range []string{"nothing has been played", "saved the take as", "the take is not saved"} {
		b.Update(tea.KeyPressMsg{Code: 's', Mod: tea.ModCtrl})
		expect(t, b.text(), want)
		take.Events([]music.Event{{Time: 5, Kind: music.NoteOn, Number: 60, Value: 80}})
	}
	if data, err := os.ReadFile(name); !strings.HasPrefix(string(data), "MThd") {
		t.Errorf("the file holds %q: %v", data, err)
	}
}

func TestTypist(t *testing.T) {
	// In a script, a capital adds, a dot is 200 ms, and ^ releases the next key.
	for _, c := range []struct {
		name, script, want string
		releases           bool
	}{
		{"a tune is legato", "a.s.s", "+60 -60 +62 -62 +62", false},
		{"keys together are a chord", "adg.f", "+60 +64 +67 -60 -64 -67 +65", false},
		{"shift adds", "a.D.G", "+60 +64 +67", false},
		{"a chord outlasts its repeating key", "adg..gggg", "+60 +64 +67 -67 +67", false},
		{"the next chord may begin with the last key", "dg.gj", "+64 +67 -67 +67 -64 +71", false},
		{"notes fade", "a........", "+60 -60", false},
		{"a digit is a triad", "6", "+57 +60 +64", false},
		{"reported releases", "a.daa.........^a^d", "+60 +64 -60 -64", true},
	} {
		var heard []string
		player := computerKeyboard{releases: c.releases, down: map[rune]music.PitchSet{},
			play: func(events ...music.Event) {
				for _, e := range events {
					heard = append(heard, fmt.Sprintf("%c%d", "+-"[e.Kind], e.Number))
				}
			}}
		now := time.Now()
		for i, key := range c.script {
			switch now = now.Add(time.Millisecond); {
			case key == '.':
				now = now.Add(200 * time.Millisecond)
				player.fade(now)
			case i > 0 && c.script[i-1] == '^':
				player.release(key)
			default:
				player.press(key|0x20, key >= 'A' && key <= 'Z', now)
			}
		}
		if got := strings.Join(heard, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	board := newBench(b, 120, 36, slices.Repeat([]sdk.Plugin{fake.Gallery}, 4)...)
	board.strike(50, 57, 64)
	for b.Loop() {
		board.picture = ""
		board.View()
	}
}

func TestOptionsAreChangedFromTheirDeclarations(t *testing.T) {
	b := newBench(t, 120, 60, fake.Gallery)
	for _, key := range []rune{'m', tea.KeyRight, tea.KeyDown, tea.KeyEnter} {
		b.key(key)
	}
	b.Update(tea.KeyPressMsg{Code: 'q', Text: "q"})
	b.key(tea.KeyEnter)
	if text := b.text(); !strings.Contains(text, "gallery0.strings  4") || !strings.Contains(text, "gallery0.sign  q") {
		t.Error(text)
	}
	b.key(tea.KeyEscape)
	b.key('r')
	b.strike(60)
	if strings := b.board.panels[0].reading("grip").Hint.Tuning; len(strings) != 4 {
		t.Errorf("the hint has the strings %v", strings)
	}
}

func TestTheSungPitchIsOnTheKeyboard(t *testing.T) {
	b := newBench(t, 100, 30, fake.Plugin)
	b.Medium = features.Audio
	b.Update([]any{live.Sung{Pitch: 60.2, Key: 60}})
	expect(t, b.text(), `C4 +\+20 cents`, "│●│")
	b.Update([]any{live.Sung{}})
	if screen := b.text(); strings.Contains(screen, "cents") || strings.Contains(screen, "│●│") {
		t.Errorf("a rest shows a pitch:\n%s", screen)
	}
}
