#include <tickwork/base.h>

const char *tkw_status_name(tkw_status status)
{
    switch (status) {
    case TKW_OK: return "TKW_OK";
    case TKW_ERROR_ARGUMENT: return "TKW_ERROR_ARGUMENT";
    case TKW_ERROR_HANDLE: return "TKW_ERROR_HANDLE";
    case TKW_ERROR_NAME: return "TKW_ERROR_NAME";
    case TKW_ERROR_TYPE: return "TKW_ERROR_TYPE";
    case TKW_ERROR_ACCESS: return "TKW_ERROR_ACCESS";
    case TKW_ERROR_BUSY: return "TKW_ERROR_BUSY";
    case TKW_ERROR_MEMORY: return "TKW_ERROR_MEMORY";
    case TKW_ERROR_LIMIT: return "TKW_ERROR_LIMIT";
    case TKW_ERROR_DATA: return "TKW_ERROR_DATA";
    case TKW_ERROR_BEHIND: return "TKW_ERROR_BEHIND";
    case TKW_ERROR_MISSING: return "TKW_ERROR_MISSING";
    case TKW_ERROR_FILE: return "TKW_ERROR_FILE";
    case TKW_ERROR_VERSION: return "TKW_ERROR_VERSION";
    case TKW_ERROR_DESYNC: return "TKW_ERROR_DESYNC";
    case TKW_ERROR_EXCEPTION: return "TKW_ERROR_EXCEPTION";
    }
    return "not a tkw_status";
}
