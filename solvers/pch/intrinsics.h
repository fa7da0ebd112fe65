/* -Db_pch=true precompiles this for the AVX variants. It is off by default, as it foils ccache. */
#include <immintrin.h>
