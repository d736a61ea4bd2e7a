package sdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/wire"
)

// ChartOffer says that a model makes charts, and from what.
type ChartOffer struct {
	// Outputs lists the plugin's own by their IDs, and others' as PLUGIN.OUTPUT. One that cannot be had is left out of
	// a request.
	Outputs []string `json:"outputs"`
	// Options are what a reader may choose for one chart. Views offer those that have Choices.
	Options []Option `json:"options,omitempty"`
}

// ChartRequest holds all that is known of a piece once it has been heard. A prediction's Output is as the offer
// lists it.
type ChartRequest struct {
	Title             string
	Options           Options // a value for each of the offer's
	Timeline, Summary []Prediction
	Lyrics            []music.Lyric
}

// Chart is a piece laid out for a player. All its text is plain.
type Chart struct {
	Title    string         `json:"title"`
	Facts    []string       `json:"facts,omitempty"`   // short, such as "G major" and "Capo 2"
	Remarks  []string       `json:"remarks,omitempty"` // sentences
	Tuning   []int          `json:"tuning,omitempty"`  // the open strings' pitches, for the diagrams
	Diagrams []ChartDiagram `json:"diagrams,omitempty"`
	Sections []ChartSection `json:"sections,omitempty"`
	Files    []ChartFile    `json:"files,omitempty"`
	Abstain  string         `json:"abstain,omitempty"` // why there is no chart
}

// ChartDiagram is a fingering, with frets as in a [Prediction].
type ChartDiagram struct {
	Chord string `json:"chord"`
	Frets []int  `json:"frets"`
}

// ChartSection is a run of bars that starts a new line.
type ChartSection struct {
	Name string     `json:"name,omitempty"`
	Bars []ChartBar `json:"bars"`
}

// ChartBar is a bar or, in free time, one chord.
type ChartBar struct {
	Number int         `json:"number,omitempty"` // none for a pickup, and in free time
	Metre  string      `json:"metre,omitempty"`  // where it changes
	Cells  []ChartCell `json:"cells"`
}

// ChartCell is a chord's share of a bar.
type ChartCell struct {
	Time  float64 `json:"time"`
	End   float64 `json:"end"`
	Beats int     `json:"beats,omitempty"` // none in free time
	Chord string  `json:"chord,omitempty"`
	Words string  `json:"words,omitempty"`
}

// ChartFile is the chart in a form to download.
type ChartFile struct {
	Form      string `json:"form"`      // as people call it, such as "ChordPro"
	Extension string `json:"extension"` // such as ".cho"
	Data      []byte `json:"data"`
}

// MakeChart answers a request as the host does. A panic becomes an error.
func (m *Model) MakeChart(request ChartRequest) (chart *Chart, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			chart, err = nil, fmt.Errorf("panic: %v%s", cause, panicSite())
		}
	}()
	if m.Chart == nil || m.Charter == nil {
		return nil, errors.New("it makes no charts")
	}
	return m.Charter(&request)
}

// Message returns the request as it travels.
func (r *ChartRequest) Message() *wire.ChartRequest {
	return &wire.ChartRequest{
		Title: strings.ToValidUTF8(r.Title, "?"), Options: r.Options,
		Timeline: predictionMessages(r.Timeline), Summary: predictionMessages(r.Summary),
		Lyrics: each(r.Lyrics, func(l music.Lyric) *wire.Lyric {
			return &wire.Lyric{
				Time: l.Time, Text: strings.ToValidUTF8(l.Text, "?"), Track: uint32(l.Track), NewLine: l.NewLine,
			}
		}),
	}
}

func chartRequestFrom(m *wire.ChartRequest) ChartRequest {
	return ChartRequest{
		Title: m.Title, Options: m.Options,
		Timeline: each(m.Timeline, predictionFrom), Summary: each(m.Summary, predictionFrom),
		Lyrics: each(m.Lyrics, func(l *wire.Lyric) music.Lyric {
			return music.Lyric{Time: l.Time, Text: l.Text, Track: uint16(l.Track), NewLine: l.NewLine}
		}),
	}
}

// ChartFrom returns the chart in a document.
func ChartFrom(document *wire.Document) (*Chart, error) {
	var chart Chart
	if err := json.Unmarshal([]byte(document.Json), &chart); err != nil {
		return nil, fmt.Errorf("its chart is not valid: %w", err)
	}
	return &chart, nil
}
