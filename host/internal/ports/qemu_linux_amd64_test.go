package ports

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/internal/testenv"
)

// The guest runs this same test binary, which then plays its other part.
const guestInit = `#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t devtmpfs dev /dev; mount -t proc proc /proc; mount -t sysfs sys /sys
for module in soundcore snd snd-timer snd-seq-device snd-seq snd-rawmidi \
  snd-seq-midi-event snd-seq-dummy snd-seq-virmidi; do
  insmod /modules/$module.ko
done
PATH=/bin HOME=/tmp TUTTI_TEST_GUEST=1 /bin/ports.test -test.v -test.run RealKernel
echo "guest status $?"
poweroff -f
`

func TestRealKernel(t *testing.T) {
	if os.Getenv("TUTTI_TEST_GUEST") != "" {
		testInGuest(t)
		return
	}
	cache, _ := os.UserCacheDir()
	kernel := filepath.Join(cache, "tutti", "kernel")
	if _, err := os.Stat(filepath.Join(kernel, "vmlinuz")); err != nil {
		testenv.Missing(t, "a kernel, which .ci/fetch-kernel gets")
	}
	qemu, initramfs := testenv.Program(t, "qemu-system-x86_64"), makeInitramfs(t, kernel)
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, qemu, "-accel", "tcg", "-cpu", "max", "-m", "768", "-nic", "none",
		"-display", "none",
		"-monitor", "none", "-serial", "stdio", "-no-reboot", "-kernel", filepath.Join(kernel, "vmlinuz"), "-initrd",
		initramfs,
		"-append", "console=ttyS0 quiet panic=-1 no_timer_check").CombinedOutput()
	t.Logf("%s", output)
	if err != nil || !bytes.Contains(output, []byte("--- PASS: TestRealKernel")) ||
		!bytes.Contains(output, []byte("guest status 0")) {
		t.Errorf("the guest failed; qemu's error: %v", err)
	}
}

func makeInitramfs(t *testing.T, kernel string) string {
	root := t.TempDir()
	run := func(name string, args ...string) {
		cmd := exec.Command(name, args...)
		cmd.Dir = root
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, output)
		}
	}
	testenv.Program(t, "cpio")
	programs := map[string]string{
		"busybox": testenv.Program(t, "busybox"), "aplaymidi": testenv.Program(t, "aplaymidi"),
	}
	bin := testenv.Bin(t)
	programs["tutti"], programs["tutti-chord"] = filepath.Join(bin, "tutti"), filepath.Join(bin, "tutti-chord")
	programs["ports.test"], _ = os.Executable()

	run("mkdir", "bin", "dev", "proc", "sys", "tmp")
	run("cp", "-R", kernel, "modules")
	run("cp", "-RL", "--parents", "/usr/share/alsa/alsa.conf", ".")
	for name, path := range programs {
		run("cp", path, "bin/"+name)
		libraries, _ := exec.Command("ldd", path).Output() // fails on a static program
		for _, library := range regexp.MustCompile(`/\S+`).FindAllString(string(libraries), -1) {
			run("cp", "--parents", library, ".")
		}
	}
	if err := os.WriteFile(filepath.Join(root, "init"), []byte(guestInit), 0o755); err != nil {
		t.Fatal(err)
	}
	archive := filepath.Join(t.TempDir(), "initramfs")
	run("sh", "-c", `find . ! -name vmlinuz | cpio --quiet -o -H newc >"$0"`, archive)
	return archive
}
