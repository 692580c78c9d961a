// A call's plans and loops take up to about 100 KiB of stack, which a small thread or a fiber does not have.
#pragma once

namespace tadpole::core {

/// Whether this thread is on its own stack, with room there for any call.
bool stackHasRoom();

/// Runs body(context) on this thread, on a new stack, and throws what it throws.
void runOnNewStack(void (*body)(void*), void* context);

template <class Body>
void withRoomOnStack(Body body) {
  // Not inlined, since the body's frame would then be taken before the test.
  const auto run = [](void* context) __attribute__((noinline)) { (*static_cast<Body*>(context))(); };
  stackHasRoom() ? run(&body) : runOnNewStack(run, &body);
}

}  // namespace tadpole::core
