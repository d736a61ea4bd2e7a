package supervisor

import (
	"context"
	"fmt"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Chart implements [engine.Charter]. A chart that is late does not cost the plugin its sessions.
func (s *supervised) Chart(ctx context.Context, request sdk.ChartRequest) (*sdk.Chart, error) {
	s.mu.Lock()
	conn := s.conn
	s.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, s.config.File, fmt.Errorf("%w within %v", errHung, s.config.File))
	defer cancel()
	document, err := conn.service.Chart(ctx, request.Message())
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, conn.explain(err)
	}
	return sdk.ChartFrom(document)
}

// Chart implements [engine.Charter].
func (w *watched) Chart(ctx context.Context, request sdk.ChartRequest) (*sdk.Chart, error) {
	return w.current().(engine.Charter).Chart(ctx, request)
}
