package tuning

import (
	"os/exec"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestChildrenRunAsBatchWithTheSameNiceness(t *testing.T) {
	before, err := unix.SchedGetAttr(0, 0)
	if err != nil || before.Policy != unix.SCHED_NORMAL && before.Policy != unix.SCHED_BATCH {
		t.Skipf("the scheduling policy is not the usual one: %+v, %v", before, err)
	}
	runtime.LockOSThread() // niceness belongs to a thread, and this one ends with the test
	nice := min(before.Nice+1, 19)
	if err := unix.Setpriority(unix.PRIO_PROCESS, 0, int(nice)); err != nil {
		t.Fatal(err)
	}
	scheduleAsBatch()
	child := exec.CommandContext(t.Context(), "sleep", "60")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = child.Wait() })
	got, err := unix.SchedGetAttr(child.Process.Pid, 0)
	if err != nil || got.Policy != unix.SCHED_BATCH || got.Nice != nice {
		t.Errorf("the child has %+v, %v; want SCHED_BATCH and the niceness %d", got, err, nice)
	}
}
