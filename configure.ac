AC_PREREQ([2.69])
AC_INIT([agent-gate], [1.0.0])
AC_CONFIG_SRCDIR([src/json/parse.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB

AC_CHECK_FUNCS([sched_getaffinity])

PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([CRYPTO], [libcrypto >= 3.0])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([PCRE2], [libpcre2-8 >= 10.40])

# libjq 1.6 has no pkg-config file.
AC_ARG_VAR([JQ_CFLAGS], [C compiler flags for libjq])
AC_ARG_VAR([JQ_LIBS], [linker flags for libjq (default: -ljq)])
: "${JQ_LIBS:=-ljq}"
gate_CPPFLAGS=$CPPFLAGS gate_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $JQ_CFLAGS" LIBS="$JQ_LIBS $LIBS"
AC_MSG_CHECKING([for libjq >= 1.6])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <jq.h>]], [[return jq_halted(jq_init());]])],
	[AC_MSG_RESULT([yes])],
	[AC_MSG_RESULT([no])
	 AC_MSG_ERROR([libjq 1.6 or later is needed: install it, or set JQ_CFLAGS and JQ_LIBS])])
CPPFLAGS=$gate_CPPFLAGS LIBS=$gate_LIBS

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
