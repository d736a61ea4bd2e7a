package engine

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

// maxChartRows limits the predictions and lyrics of a request, which are held in memory and travel as one message.
const maxChartRows = 200_000

// A Charter is a [Runner] whose plugin may offer charts.
type Charter interface {
	Chart(ctx context.Context, request sdk.ChartRequest) (*sdk.Chart, error)
}

func (r localRunner) Chart(_ context.Context, request sdk.ChartRequest) (*sdk.Chart, error) {
	return r.model.MakeChart(request)
}

// ChartMaker returns the first shown plugin that offers charts, or nil.
func (e *Engine) ChartMaker() *Plugin {
	if i := slices.IndexFunc(e.Plugins, func(p *Plugin) bool { return p.Spec.Chart != nil }); i >= 0 {
		return e.Plugins[i]
	}
	return nil
}

// ChartNeeds returns the names of the other plugins whose outputs this one's charts use.
func (p *Plugin) ChartNeeds() (names []string) {
	for i := 0; p.Spec.Chart != nil && i < len(p.Spec.Chart.Outputs); i++ {
		if name, _, isOthers := sdk.SplitOutput(features.ID(p.Spec.Chart.Outputs[i])); isOthers {
			names = append(names, name)
		}
	}
	return names
}

// A ChartSource is what a plugin needs to chart a piece that has been heard.
type ChartSource struct {
	Plugin  *Plugin
	Request sdk.ChartRequest // with no title or options
}

// ChartSource hears a piece for its chart alone. It also returns the warnings.
func (e *Engine) ChartSource(ctx context.Context, piece Piece) (*ChartSource, []string, error) {
	maker := e.ChartMaker()
	if maker == nil {
		return nil, nil, errors.New("none of the plugins in use makes charts")
	}
	alone := &Engine{Plugins: []*Plugin{maker}, Hidden: e.All(), Settings: e.Settings}
	report, err := alone.Classify(ctx, piece, Options{Chart: true})
	return report.Chart, report.Warnings, err
}

// Chart asks the plugin for a chart, and checks it.
func (s *ChartSource) Chart(ctx context.Context, title string, options sdk.Options) (chart *sdk.Chart, err error) {
	request := s.Request
	request.Title = title
	if request.Options, err = (&sdk.Info{Options: s.Plugin.Spec.Chart.Options}).Resolve(options); err != nil {
		return nil, err
	}
	if len(request.Timeline)+len(request.Lyrics) > maxChartRows {
		return &sdk.Chart{Title: title, Abstain: "the piece is too long for a chart"}, nil
	}
	if chart, err = s.Plugin.Runner.(Charter).Chart(ctx, request); err == nil {
		err = checkChart(chart)
	}
	if err != nil {
		return nil, s.Plugin.failure(err)
	}
	return chart, nil
}

var fileExtension = regexp.MustCompile(`^\.[a-z0-9]{1,16}$`)

// checkChart reports what a view could not draw or save.
func checkChart(chart *sdk.Chart) error {
	if chart == nil || len(chart.Sections) == 0 && chart.Abstain == "" {
		return errors.New("a chart needs sections or a reason to abstain")
	}
	for _, file := range chart.Files {
		if !fileExtension.MatchString(file.Extension) {
			return fmt.Errorf("its chart has a file with the extension %.40q", file.Extension)
		}
	}
	for _, diagram := range chart.Diagrams {
		if len(diagram.Frets) != len(chart.Tuning) || slices.ContainsFunc(diagram.Frets, isBadFret) {
			return errors.New("a diagram of its chart needs a fret from -1 to 127 for each string")
		}
	}
	isBad := func(c sdk.ChartCell) bool { return c.Beats < 0 || c.Beats > maxListLength || c.End < c.Time }
	for _, section := range chart.Sections {
		if len(section.Bars) == 0 {
			return errors.New("a section of its chart has no bars")
		}
		for _, bar := range section.Bars {
			if len(bar.Cells) == 0 || slices.ContainsFunc(bar.Cells, isBad) {
				return fmt.Errorf("a bar of its chart needs cells of up to %d beats, none ending before its time",
					maxListLength)
			}
		}
	}
	return nil
}

// addChart adds the suppliers of a chart's outputs, and returns the plugin that makes it and the edges to those.
// It leaves out an output that cannot be had.
func (g *graph) addChart() (maker *node, edges []edge) {
	if maker = g.find(g.engine.ChartMaker()); maker == nil {
		return nil, nil
	}
	for _, id := range maker.Spec.Chart.Outputs {
		name, output, isOthers := sdk.SplitOutput(features.ID(id))
		if !isOthers {
			name, output = maker.Name, id
		}
		if from, err := g.supplier(name, output, nil); err == nil {
			from.exports = append(from.exports, output)
			edges = append(edges, edge{id: features.ID(id), from: from, output: output})
		}
	}
	return maker, edges
}

// newChartSource gathers what the attempts that succeeded have said of the edges' outputs.
func newChartSource(maker *Plugin, edges []edge, attempts []*attempt, piece Piece) *ChartSource {
	s := &ChartSource{Plugin: maker, Request: sdk.ChartRequest{Lyrics: piece.Lyrics}}
	for _, e := range edges {
		gather := func(into []sdk.Prediction, from []Prediction) []sdk.Prediction {
			for _, p := range from {
				if p.Output == e.output {
					p.Output = string(e.id)
					into = append(into, p.Prediction)
				}
			}
			return into
		}
		if a := attempts[e.from.index]; a.err == nil {
			s.Request.Timeline = gather(s.Request.Timeline, a.exported)
			s.Request.Summary = gather(s.Request.Summary, a.report.Summary)
		}
	}
	return s
}
