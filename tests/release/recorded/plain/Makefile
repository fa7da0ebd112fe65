# Builds the plugin. Its ikb_ functions come from the ikbench program that loads it.
IKBENCH_INCLUDE = '/usr/include'
CFLAGS = -O3 -Wall -Wextra

plain.so: plain.c
	$(CC) -std=c17 $(CFLAGS) -fPIC -fvisibility=hidden -I$(IKBENCH_INCLUDE) -shared $< -lm -o $@

clean:
	rm -f plain.so

.PHONY: clean
