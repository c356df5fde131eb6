/* How exports and statistics spell the details of events. */
#include "tools/input/vocabulary.h"

const char *const mode_words[] = {
    [SEND_PLAIN] = "send", [SEND_CALL] = "call", [SEND_ASK] = "ask", [SEND_WAIT] = "wait", NULL};

const char *const drop_words[] = {
    [DROP_DEAD] = "dead", [DROP_WITHDRAWN] = "withdrawn", [DROP_REFUSED] = "refused", NULL};

const char *const notice_words[] = {
    [NOTICE_STOPPED] = "stopped",
    [NOTICE_FAILED] = "failed",
    [NOTICE_UNKNOWN] = "already stopped",
    [NOTICE_WORK_DONE] = "work done",
    [NOTICE_WORK_CANCELED] = "work canceled",
    NULL,
};

const char *const ending_words[] = {
    [EXPORT_COMPLETE] = "complete", [EXPORT_CUT] = "cut", [EXPORT_FILTERED] = "filtered", NULL};
