#ifndef TESTS_SCRIPTED_LOAD_H
#define TESTS_SCRIPTED_LOAD_H

// What work of so many seconds takes under the host's load at this moment.
double load_on(double seconds);

#endif
