# The same program without CMake. It runs on the CPU, on any number of ranks.
FAMILY := $(if $(findstring clang,$(shell $(CXX) --version)),clang,gcc)
AMRCC := $(shell pkg-config --variable=amrcc amrcc)
KERNEL_FLAGS := $(shell pkg-config --variable=$(FAMILY)_kernel_flags amrcc)
CXXFLAGS ?= -O2
override CXXFLAGS += $(shell pkg-config --cflags amrcc-app)
override LDLIBS += $(shell pkg-config --libs amrcc-app)

front: main.o kernels.amr.o
	$(CXX) $(LDFLAGS) $^ $(LDLIBS) -o $@

%.amr.hpp %.amr.cpp: %.cpp
	$(AMRCC) $< --depfile $*.amr.d -- $(CPPFLAGS)

main.o: kernels.amr.hpp
kernels.amr.o: override CXXFLAGS += $(KERNEL_FLAGS)
-include kernels.amr.d
