# Builds the plugin: the solver and a private copy of the lane layer, once for each variant.
# For others: make -j ISAS='scalar sse2 avx2 avx512'. Run `make clean` after upgrading ikbench.
IKBENCH_INCLUDE = '/usr/include'
IKBENCH_SDK = '/usr/include/ikbench/sdk'
ISAS = scalar sse2
PRECISIONS = f32 f64
CFLAGS = -O3 -Wall -Wextra

flags_scalar = -DLANES_SCALAR
flags_sse2 = -DLANES_SSE2
flags_avx2 = -DLANES_AVX2 -mavx2 -mfma
flags_avx512 = -DLANES_AVX512 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma
flags_neon = -DLANES_NEON
flags_f32 = -DLANES_F32
flags_f64 = -DLANES_F64

variants = $(foreach isa,$(ISAS),$(addprefix $(isa)_,$(PRECISIONS)))
objects = $(variants:%=build/solver_%.o) $(variants:%=build/layer_%.o) build/support.o
support = kinematics/seeds.c kinematics/start_table.c support/error.c
variant_flags = $(foreach part,$(subst _, ,$*),$(flags_$(part)))
compile = $(CC) -std=c17 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fPIC \
	-fvisibility=hidden -Wno-missing-field-initializers -Wno-pass-failed $(CFLAGS) \
	-I$(IKBENCH_INCLUDE) -I$(IKBENCH_SDK)

# Linked every time, since the list of variants may have changed.
wide.so: ikb_entry.c $(objects) always
	$(compile) '-DVARIANTS(X)=$(variants:%=X(%))' -shared $< $(objects) -lm -o $@

build/solver_%.o: wide.c | build
	$(compile) $(variant_flags) -c $< -o $@

build/layer_%.o: | build
	$(compile) $(variant_flags) -nostdlib -r $(IKBENCH_SDK)/solvers/lanes/*.c -o $@

build/support.o: | build
	$(compile) -nostdlib -r $(foreach file,$(support),$(IKBENCH_SDK)/solvers/$(file)) -o $@

build:
	mkdir $@

clean:
	rm -rf build wide.so

.PHONY: always clean
