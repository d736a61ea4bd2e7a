package supervisor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin/runner"
)

const (
	// exitGrace is how long a process gets to leave by itself.
	exitGrace = 500 * time.Millisecond
	// exitDelay is how long a busy system may take to report an exit, and to pass on what was printed before it.
	exitDelay = 3 * time.Second
)

// inherited lists all that a plugin sees of the user's environment, which may hold secrets.
var inherited = []string{
	"PATH", "HOME", "TMPDIR", "TZ", "LANG", "LC_ALL", "LC_CTYPE",
	"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "CONDA_PREFIX",
	"GOMAXPROCS", "GOGC", "GOCOVERDIR", "OMP_NUM_THREADS",
	"MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "XDG_CACHE_HOME", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE",
	"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "CUDA_HOME", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
	"HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "TORCH_HOME", "SLURM_CPUS_PER_TASK",
	"SYSTEMROOT", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
}

// Environment returns the part of the user's environment that a plugin may see, with some further variables.
func Environment(further ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inherited, strings.ToUpper(name)) && !slices.Contains(further, name)
	})
}

// process is go-plugin's runner for a child that cannot outlive the host, read
// the user's terminal, or hold up its own end.
type process struct {
	cmd            *exec.Cmd
	pid            atomic.Int64 // 0 until it has started
	env            []string
	token          string // which each call must carry
	needsLauncher  bool
	socketDir      string
	network        string // and address, from the handshake
	address        string
	output         output
	lifeline       io.Closer // the child's standard input, which closes when the host dies
	stdout, stderr *os.File
	exited         chan struct{}
	stopOnce       sync.Once
}

func newProcess(ctx context.Context, instance Instance, log func(plugin, line string)) *process {
	args := instance.Command()
	return &process{
		cmd: exec.CommandContext(ctx, args[0], args[1:]...), exited: make(chan struct{}),
		env: Environment(instance.env...), token: rand.Text(), needsLauncher: overTCP && instance.ignoresToken(),
		output: output{plugin: instance.Name, log: log, ended: make(chan struct{})},
	}
}

// prepare is go-plugin's RunnerFunc. The template holds the handshake's environment.
func (p *process) prepare(_ hclog.Logger, template *exec.Cmd, socketDir string) (runner.Runner, error) {
	p.socketDir = socketDir
	p.cmd.Env = slices.Concat(p.env, template.Env, []string{tokenVariable + "=" + p.token})
	p.cmd.SysProcAttr = childAttributes()
	if !p.needsLauncher {
		return p, nil
	}
	launcher, err := writeLauncher(socketDir)
	p.cmd.Args = slices.Insert(p.cmd.Args, 1, launcher)
	return p, err
}

// Start uses pipes of its own: Wait would close exec's before a crash's last words are read.
func (p *process) Start(context.Context) (err error) {
	var childStdout, childStderr *os.File
	if p.stdout, childStdout, err = os.Pipe(); err != nil {
		return err
	}
	defer childStdout.Close()
	if p.stderr, childStderr, err = os.Pipe(); err != nil {
		return err
	}
	defer childStderr.Close()
	p.cmd.Stdout, p.cmd.Stderr = childStdout, childStderr
	if p.lifeline, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	if err := p.cmd.Start(); err != nil {
		return err
	}
	p.pid.Store(int64(p.cmd.Process.Pid))
	go func() {
		_ = p.cmd.Wait()
		killGroup(p.cmd.Process) // whatever it started and left
		close(p.exited)
	}()
	return nil
}

// stop ends the process and waits until it is gone.
func (p *process) stop(gently bool) {
	if p.cmd.Process == nil {
		return
	}
	p.stopOnce.Do(func() {
		_ = p.lifeline.Close()
		if !gently || !p.exitsWithin(exitGrace) {
			_ = p.cmd.Process.Kill()
		}
		<-p.exited
	})
}

// dismiss asks the process to leave, and reports it if it stays or fails.
func (p *process) dismiss(limit time.Duration) error {
	_ = p.lifeline.Close()
	if !p.exitsWithin(limit) {
		return fmt.Errorf("it was still running %v after its standard input closed", limit)
	}
	if !p.cmd.ProcessState.Success() {
		return p.death(nil)
	}
	return nil
}

func (p *process) exitsWithin(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// death says how the process ended, or returns the symptom if it is still there.
func (p *process) death(symptom error) error {
	if !p.exitsWithin(exitDelay) {
		return fmt.Errorf("its connection broke: %w", symptom)
	}
	if words := p.output.lastWords(exitDelay); words != "" {
		return fmt.Errorf("it crashed (%v): %s", p.cmd.ProcessState, words)
	}
	return fmt.Errorf("it crashed (%v)", p.cmd.ProcessState)
}

// Wait is called once the pipes are read to their end.
func (p *process) Wait(context.Context) error {
	close(p.output.ended)
	<-p.exited
	return errors.Join(p.stdout.Close(), p.stderr.Close())
}

// Kill gives a process that fails the handshake time to show its exit status.
func (p *process) Kill(context.Context) error {
	p.stop(true)
	return nil
}

func (p *process) ID() string {
	if p.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) Stdout() io.ReadCloser           { return p.stdout }
func (p *process) Stderr() io.ReadCloser           { return p.stderr }
func (p *process) Diagnose(context.Context) string { return "" }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	p.network, p.address = network, address
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
