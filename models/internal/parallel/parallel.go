// Package parallel runs numbered jobs on all cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tutti-midi/tutti/models/monitor"
)

// Each runs a job for each number below count, and shows the progress in some unit, such as "files".
// It starts no more jobs after an error, or once ctx is cancelled.
func Each(ctx context.Context, m monitor.Monitor, unit string, count int, job func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var counting sync.Mutex
	done := 0
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() error {
			err := job(i)
			counting.Lock()
			defer counting.Unlock()
			done++
			m.Progress(unit, done, count)
			return err
		})
	}
	err := group.Wait()
	return cmp.Or(ctx.Err(), err)
}
