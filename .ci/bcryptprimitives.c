// What Go programs need and wine 8 lacks. Go's runtime loads this library as it starts.
#include <windows.h>
#include <ntsecapi.h>

BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }

static NTSTATUS(WINAPI *setInformation)(HANDLE, void *, void *, ULONG, int);

// os.RemoveAll tries a newer way to delete, and falls back only if it is refused as an older Windows refuses it.
static NTSTATUS WINAPI setInformationAsWindows(HANDLE file, void *status, void *information, ULONG size, int class) {
  const NTSTATUS notImplemented = 0xC0000002, invalidClass = 0xC0000003;
  NTSTATUS result = setInformation(file, status, information, size, class);
  return result == notImplemented ? invalidClass : result;
}

// Puts that function in ntdll's table of exports, whose offsets reach 4 GB above ntdll.
BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  BYTE *base = (BYTE *)GetModuleHandleA("ntdll");
  IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
  IMAGE_EXPORT_DIRECTORY *exports = (void *)(base + headers->OptionalHeader.DataDirectory[0].VirtualAddress);
  DWORD *offset = (DWORD *)(base + exports->AddressOfFunctions), protection;
  setInformation = (void *)GetProcAddress((HMODULE)base, "NtSetInformationFile");
  while (base + *offset != (BYTE *)setInformation) offset++;
  VirtualProtect(offset, sizeof *offset, PAGE_READWRITE, &protection);
  *offset = (BYTE *)setInformationAsWindows - base;
  return VirtualProtect(offset, sizeof *offset, protection, &protection) &&
         base + *offset == (BYTE *)setInformationAsWindows;
}
