/* Stands in for a Windows program: prints the file PROGRAM.exe.out, and adds its arguments to PROGRAM.exe.args,
   one a line in UTF-16. */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static FILE* open_beside(const wchar_t* ending, const wchar_t* mode) {
    wchar_t path[2048];
    GetModuleFileNameW(NULL, path, 2000);
    return _wfopen(wcscat(path, ending), mode);
}

int wmain(int argc, wchar_t** argv) {
    FILE* arguments = open_beside(L".args", L"ab");
    for (int i = 1; i < argc; ++i) {
        fputws(argv[i], arguments);
        fputwc(L'\n', arguments);
    }
    FILE* output = open_beside(L".out", L"rb");
    for (int c; (c = fgetc(output)) != EOF;)
        putchar(c);
    return 0;
}
