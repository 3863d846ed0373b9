/** Sluice's algorithms, memory store, rules and configuration. */
@SuppressWarnings("module") // The modules that the internals go to are built after this one.
module dev.sluice {
  requires static org.jspecify;

  exports dev.sluice;
  exports dev.sluice.algorithm to
      dev.sluice.redis;
  exports dev.sluice.store to
      dev.sluice.redis;

  uses dev.sluice.store.StoreProvider;
}
