static class Host
{
    static int Main() => StandIn.Loop.RunEditor();
}
