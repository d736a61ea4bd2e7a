package web

import (
	"context"
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/sdk"
)

// offeredChart is a chart, with the options that would change it.
type offeredChart struct {
	*sdk.Chart
	Options []sdk.Option `json:"options,omitempty"`
}

// chartOf titles a chart with a file's name.
func chartOf(ctx context.Context, source *engine.ChartSource, name string, options sdk.Options) (*offeredChart, error) {
	name = path.Base(strings.ReplaceAll(escape.UTF8(name), `\`, "/"))
	chart, err := source.Chart(ctx, strings.TrimSuffix(name, path.Ext(name)), options)
	return &offeredChart{chart, source.Plugin.Spec.Chart.Options}, err
}

// addChart gives a drawing its chart, or the reason for none.
func (d *drawing) addChart(ctx context.Context, source *engine.ChartSource, name string) {
	var err error
	if d.Chart, err = chartOf(ctx, source, name, nil); err != nil {
		d.Chart.Chart = &sdk.Chart{Abstain: err.Error()}
	}
}

// chart answers with a file's chart alone. Each parameter but the name is one of its options.
func (s *server) chart(w http.ResponseWriter, r *http.Request) {
	options := sdk.Options{}
	for name, values := range r.URL.Query() {
		options[name] = values[0]
	}
	delete(options, "name")
	refused := s.receive(w, r, func(item inputs.Item) func() {
		chart, err := s.chartFor(r.Context(), item, options)
		if _, isOption := errors.AsType[*sdk.OptionError](err); isOption {
			return func() { refuse(w, http.StatusBadRequest, err.Error()) }
		} else if err != nil {
			return func() { refuse(w, http.StatusUnprocessableEntity, err.Error()) }
		}
		return func() { reply(w, http.StatusOK, chart) }
	})
	if refused != nil {
		refuse(w, refused.status, refused.reason)
	}
}

func (s *server) chartFor(ctx context.Context, item inputs.Item, options sdk.Options) (*offeredChart, error) {
	piece, _, err := item.Piece(0)
	if err != nil {
		return nil, err
	}
	source, _, err := s.Engine.ChartSource(ctx, piece)
	if err != nil {
		return nil, err
	}
	return chartOf(ctx, source, item.Name, options)
}
