// SIGINT, SIGTERM and SIGHUP ask a run to stop and keep what it has.
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

void signals_catch(void);
int signal_caught(void); // zero until one comes

#endif
