/*
 * Included in every file of the build whose checks can be switched off. $MUTANT numbers the one
 * that is off. Under $MUTANT_TRACE, each check that takes effect is noted there, with its test.
 */
#ifndef MUTANT_H
#define MUTANT_H

int mutant_is(int number);

#define NEVER(number, ...) ((__VA_ARGS__) && !mutant_is(number))
#define ALWAYS(number, ...) ((__VA_ARGS__) || mutant_is(number))
#define SKIPPED(number, ...) (mutant_is(number) ? (void)0 : (void)(__VA_ARGS__))

#endif
