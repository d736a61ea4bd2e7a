// A stand-in for winmm.dll, whose MIDI devices are files in the folder that MIDI_DEVICES names.
//
// Messages that are appended to NAME.in arrive at the input NAME, and those sent to the output NAME are appended to
// NAME.out. Removing a file unplugs its device. A call that Microsoft's documentation forbids ends the process.
//
// Drivers differ when an open input is unplugged, so a word in its name chooses: "closing" sends MIM_CLOSE,
// "resetting" returns the buffers empty, and "stranding" never returns them. Any other says nothing.

#define _WINMM_ // so that the header declares the functions as ours
#include <windows.h>
#include <stdio.h>
#include <wchar.h>

#define REQUIRE(condition) ((condition) ? (void)0 : broken(__func__, #condition))
#define ENTER() REQUIRE(!TlsGetValue(inCallback))

typedef void(CALLBACK *Callback)(HMIDIIN, UINT, DWORD_PTR, DWORD_PTR, DWORD_PTR);

typedef struct {
  WCHAR name[MAX_PATH], path[MAX_PATH];
  HANDLE claim, thread; // claim is NULL once the device is closed
  CRITICAL_SECTION lock;
  Callback callback;
  DWORD_PTR instance;
  MIDIHDR *queue;
  int prepared, sends;
  DWORD offset;
  volatile BOOL started, gone;
} Device;

static DWORD inCallback;

static void broken(const char *function, const char *rule) {
  fprintf(stderr, "winmm.dll: %s requires %s\n", function, rule);
  fflush(stderr);
  TerminateProcess(GetCurrentProcess(), 99);
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
  if (reason == DLL_PROCESS_ATTACH) inCallback = TlsAlloc();
  return TRUE;
}

// Go's runtime asks for these two.
MMRESULT WINAPI timeBeginPeriod(UINT period) { return 0; }
MMRESULT WINAPI timeEndPeriod(UINT period) { return 0; }

// Counts the devices of a kind, and fills in the one with an id.
static UINT scan(const WCHAR *kind, UINT_PTR id, Device *found) {
  WCHAR folder[MAX_PATH], pattern[MAX_PATH];
  WIN32_FIND_DATAW file;
  UINT count = 0;
  if (!GetEnvironmentVariableW(L"MIDI_DEVICES", folder, MAX_PATH)) return 0;
  swprintf(pattern, MAX_PATH, L"%ls\\*.%ls", folder, kind);
  HANDLE search = FindFirstFileW(pattern, &file);
  if (search == INVALID_HANDLE_VALUE) return 0;
  do {
    if (count++ != id || !found) continue;
    swprintf(found->path, MAX_PATH, L"%ls\\%ls", folder, file.cFileName);
    *wcsrchr(wcscpy(found->name, file.cFileName), L'.') = 0;
  } while (FindNextFileW(search, &file));
  FindClose(search);
  return count;
}

static MMRESULT describe(const WCHAR *kind, UINT_PTR id, WCHAR *name) {
  Device d;
  if (scan(kind, id, &d) <= id) return MMSYSERR_BADDEVICEID;
  lstrcpynW(name, d.name, MAXPNAMELEN);
  return 0;
}

// A named event keeps a device to one user, across processes.
static MMRESULT openDevice(const WCHAR *kind, UINT id, Device **opened) {
  Device *d = calloc(1, sizeof *d);
  WCHAR key[MAX_PATH];
  if (scan(kind, id, d) <= id) return MMSYSERR_BADDEVICEID;
  wcscpy(key, d->path);
  for (WCHAR *c = key; (c = wcschr(c, L'\\'));) *c = L'/';
  d->claim = CreateEventW(NULL, FALSE, FALSE, key);
  if (GetLastError() == ERROR_ALREADY_EXISTS) {
    CloseHandle(d->claim);
    return MMSYSERR_ALLOCATED;
  }
  InitializeCriticalSection(&d->lock);
  *opened = d;
  return 0;
}

static Device *device(void *handle) {
  ENTER();
  REQUIRE(handle && ((Device *)handle)->claim);
  return handle;
}

static MMRESULT closeDevice(Device *d) {
  REQUIRE(d->prepared == 0);
  CloseHandle(d->claim);
  d->claim = NULL;
  return 0;
}

static HANDLE openFile(Device *d, DWORD access) {
  const DWORD shared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return CreateFileW(d->path, access, shared, NULL, OPEN_EXISTING, 0, NULL);
}

static DWORD shortLength(BYTE status) {
  static const BYTE channel[] = {3, 3, 3, 3, 2, 2, 3}, common[16] = {0, 2, 3, 2};
  return status < 0xF0 ? channel[status >> 4 & 7] : max(common[status & 15], 1);
}

static MMRESULT prepare(Device *d, MIDIHDR *h, UINT size) {
  REQUIRE(size == sizeof *h && h->lpData && h->dwBufferLength && h->dwFlags == 0);
  h->dwFlags = MHDR_PREPARED;
  memset(h->dwReserved, 0x55, sizeof h->dwReserved);
  d->prepared++;
  return 0;
}

static MMRESULT unprepare(Device *d, MIDIHDR *h, UINT size) {
  REQUIRE(size == sizeof *h);
  if (h->dwFlags & MHDR_INQUEUE) return MIDIERR_STILLPLAYING;
  if (h->dwFlags & MHDR_PREPARED) d->prepared--;
  h->dwFlags &= ~MHDR_PREPARED;
  return 0;
}

static void enqueue(MIDIHDR *h, UINT size) {
  REQUIRE(size == sizeof *h && h->dwFlags & MHDR_PREPARED && !(h->dwFlags & MHDR_INQUEUE));
  h->dwFlags = MHDR_PREPARED | MHDR_INQUEUE;
}

// Input

static void notify(Device *d, UINT message, DWORD_PTR data) {
  TlsSetValue(inCallback, d);
  d->callback((HMIDIIN)d, message, d->instance, data, 0);
  TlsSetValue(inCallback, NULL);
}

// Returns the oldest buffer with as many of the bytes as fit, and their number; or -1 if there is no buffer.
static int giveBack(Device *d, UINT message, const BYTE *data, DWORD size) {
  EnterCriticalSection(&d->lock);
  MIDIHDR *h = d->queue;
  if (h) d->queue = h->lpNext;
  LeaveCriticalSection(&d->lock);
  if (!h) return -1;
  h->dwBytesRecorded = size = min(size, h->dwBufferLength);
  memcpy(h->lpData, data, size);
  h->dwFlags = MHDR_PREPARED | MHDR_DONE;
  notify(d, message, (DWORD_PTR)h);
  return size;
}

static void giveBackAll(Device *d) {
  while (giveBack(d, MIM_LONGDATA, (BYTE *)"", 0) == 0) continue;
}

// Passes on the first message, and returns its length. Where a driver would drop system exclusive bytes for want of
// a buffer, this waits, so that no test depends on speed.
static DWORD deliver(Device *d, const BYTE *data, DWORD size) {
  DWORD length = 1;
  if (data[0] != 0xF0) {
    DWORD packed = 0x55555555; // the bytes that are not used hold no zeros
    memcpy(&packed, data, length = shortLength(data[0]));
    notify(d, MIM_DATA, packed);
    return length;
  }
  while (length < size && data[length] < 0x80) length++;
  BOOL whole = length < size && data[length] == 0xF7;
  length += whole;
  for (DWORD at = 0; at < length && d->started;) {
    int taken = giveBack(d, whole ? MIM_LONGDATA : MIM_LONGERROR, data + at, length - at);
    if (taken < 0) Sleep(1);
    at += max(taken, 0);
  }
  return length;
}

static DWORD WINAPI receive(void *argument) {
  Device *d = argument;
  for (; d->started && !d->gone; Sleep(10)) {
    HANDLE file = openFile(d, GENERIC_READ);
    if ((d->gone = file == INVALID_HANDLE_VALUE)) break;
    DWORD size = GetFileSize(file, NULL) - d->offset;
    BYTE *data = calloc(size + 3, 1);
    SetFilePointer(file, d->offset, NULL, FILE_BEGIN);
    ReadFile(file, data, size, &size, NULL);
    CloseHandle(file);
    for (DWORD at = 0; at < size;) at += deliver(d, data + at, size - at);
    d->offset += size;
    free(data);
  }
  if (d->gone && wcsstr(d->name, L"closing")) notify(d, MIM_CLOSE, 0);
  if (d->gone && wcsstr(d->name, L"resetting")) giveBackAll(d);
  return 0;
}

UINT WINAPI midiInGetNumDevs(void) {
  ENTER();
  return scan(L"in", 0, NULL);
}

MMRESULT WINAPI midiInGetDevCapsW(UINT_PTR id, MIDIINCAPSW *capabilities, UINT size) {
  ENTER();
  REQUIRE(size == sizeof *capabilities);
  memset(capabilities, 0x55, size);
  return describe(L"in", id, capabilities->szPname);
}

MMRESULT WINAPI midiInGetErrorTextW(MMRESULT error, WCHAR *text, UINT size) {
  ENTER();
  REQUIRE(size >= MAXERRORLENGTH);
  swprintf(text, size, L"Error %u of the stand-in.", error);
  return 0;
}

MMRESULT WINAPI midiInOpen(HMIDIIN *handle, UINT id, DWORD_PTR callback, DWORD_PTR instance, DWORD flags) {
  ENTER();
  REQUIRE(flags == CALLBACK_FUNCTION && callback);
  Device *d;
  MMRESULT error = openDevice(L"in", id, &d);
  if (error) return error;
  d->callback = (Callback)callback;
  d->instance = instance;
  *handle = (HMIDIIN)d;
  notify(d, MIM_OPEN, 0);
  return 0;
}

MMRESULT WINAPI midiInPrepareHeader(HMIDIIN in, MIDIHDR *h, UINT size) { return prepare(device(in), h, size); }
MMRESULT WINAPI midiInUnprepareHeader(HMIDIIN in, MIDIHDR *h, UINT size) { return unprepare(device(in), h, size); }

MMRESULT WINAPI midiInAddBuffer(HMIDIIN in, MIDIHDR *h, UINT size) {
  Device *d = device(in);
  if (d->gone) return MMSYSERR_NODRIVER;
  enqueue(h, size);
  h->lpNext = NULL;
  EnterCriticalSection(&d->lock);
  MIDIHDR **last = &d->queue;
  while (*last) last = &(*last)->lpNext;
  *last = h;
  LeaveCriticalSection(&d->lock);
  return 0;
}

MMRESULT WINAPI midiInStart(HMIDIIN in) {
  Device *d = device(in);
  if (d->started) return 0;
  d->started = TRUE;
  d->thread = CreateThread(NULL, 0, receive, d, 0, NULL);
  return 0;
}

MMRESULT WINAPI midiInReset(HMIDIIN in) {
  Device *d = device(in);
  d->started = FALSE;
  WaitForSingleObject(d->thread, INFINITE);
  if (wcsstr(d->name, L"stranding") && GetFileAttributesW(d->path) == INVALID_FILE_ATTRIBUTES) {
    CloseHandle(d->claim); // the device that returns is a new one
    return MMSYSERR_NODRIVER;
  }
  giveBackAll(d);
  return 0;
}

MMRESULT WINAPI midiInClose(HMIDIIN in) {
  Device *d = device(in);
  if (d->queue) return MIDIERR_STILLPLAYING;
  REQUIRE(!d->started);
  notify(d, MIM_CLOSE, 0);
  return closeDevice(d);
}

// Output

static MMRESULT append(Device *d, const void *data, DWORD size) {
  HANDLE file = d->gone ? INVALID_HANDLE_VALUE : openFile(d, FILE_APPEND_DATA);
  if ((d->gone = file == INVALID_HANDLE_VALUE)) return MMSYSERR_NODRIVER;
  WriteFile(file, data, size, &size, NULL);
  CloseHandle(file);
  return 0;
}

// The hardware is busy at every third try.
static BOOL busy(Device *d) { return ++d->sends % 3 == 0; }

UINT WINAPI midiOutGetNumDevs(void) {
  ENTER();
  return scan(L"out", 0, NULL);
}

MMRESULT WINAPI midiOutGetDevCapsW(UINT_PTR id, MIDIOUTCAPSW *capabilities, UINT size) {
  ENTER();
  REQUIRE(size == sizeof *capabilities);
  memset(capabilities, 0x55, size);
  return describe(L"out", id, capabilities->szPname);
}

MMRESULT WINAPI midiOutOpen(HMIDIOUT *handle, UINT id, DWORD_PTR callback, DWORD_PTR instance, DWORD flags) {
  ENTER();
  REQUIRE(flags == CALLBACK_NULL);
  return openDevice(L"out", id, (Device **)handle);
}

MMRESULT WINAPI midiOutShortMsg(HMIDIOUT out, DWORD message) {
  Device *d = device(out);
  REQUIRE(message & 0x80 && (BYTE)message != 0xF0);
  return busy(d) ? MIDIERR_NOTREADY : append(d, &message, shortLength(message));
}

MMRESULT WINAPI midiOutPrepareHeader(HMIDIOUT out, MIDIHDR *h, UINT size) { return prepare(device(out), h, size); }

MMRESULT WINAPI midiOutUnprepareHeader(HMIDIOUT out, MIDIHDR *h, UINT size) {
  REQUIRE(!(h->dwFlags & MHDR_INQUEUE));
  return unprepare(device(out), h, size);
}

static DWORD WINAPI sendLater(void *argument) {
  Device *d = argument;
  Sleep(5);
  append(d, d->queue->lpData, d->queue->dwBufferLength);
  d->queue->dwFlags = MHDR_PREPARED | MHDR_DONE;
  return 0;
}

MMRESULT WINAPI midiOutLongMsg(HMIDIOUT out, MIDIHDR *h, UINT size) {
  Device *d = device(out);
  if (busy(d)) return MIDIERR_NOTREADY;
  enqueue(d->queue = h, size);
  d->thread = CreateThread(NULL, 0, sendLater, d, 0, NULL);
  return 0;
}

MMRESULT WINAPI midiOutReset(HMIDIOUT out) {
  WaitForSingleObject(device(out)->thread, INFINITE);
  return 0;
}

MMRESULT WINAPI midiOutClose(HMIDIOUT out) { return closeDevice(device(out)); }
