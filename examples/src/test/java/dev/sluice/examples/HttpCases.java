package dev.sluice.examples;

import dev.sluice.examples.cases.ChargeCases;
import dev.sluice.examples.cases.ClientCases;
import dev.sluice.examples.cases.CountingCases;
import dev.sluice.examples.cases.InventedKeyCases;
import dev.sluice.examples.cases.OnPlatform;
import dev.sluice.examples.cases.PathCases;
import dev.sluice.examples.cases.RecipeCases;
import dev.sluice.examples.cases.RefundCases;
import dev.sluice.examples.cases.ResponseCases;
import dev.sluice.examples.cases.WaitingCases;

/// Every subject that is shared: what a whole adapter does on every server.
public abstract class HttpCases extends OnPlatform
    implements ChargeCases,
        ClientCases,
        CountingCases,
        InventedKeyCases,
        PathCases,
        RecipeCases,
        RefundCases,
        ResponseCases,
        WaitingCases {}
