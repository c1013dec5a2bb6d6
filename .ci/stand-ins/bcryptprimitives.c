// Stands in for a library of Windows that wine 8 lacks, and from which Rust programs take random bytes.
#include <windows.h>
// This must come after windows.h.
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
  return RtlGenRandom(bytes, (ULONG)count);
}
