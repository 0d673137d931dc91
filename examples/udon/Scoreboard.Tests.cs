#if UDON_TEST
using VRC.SDKBase;

public partial class Scoreboard
{
    [UdonTest]
    public void EveryoneSeesAPoint()
    {
        Mimic.Explore(100);
        Mimic.Join();
        VRCPlayerApi guest = Mimic.Join();
        Mimic.Become(guest);
        Interact();
        Mimic.Deliver();
        Assert.AreEqual("Score: 1", label);
        Mimic.AssertAgree(nameof(label));
    }

    [UdonTest]
    public void PointsAtTheSameMomentAllCount()
    {
        Mimic.Explore(100);
        VRCPlayerApi[] players = { Mimic.Join(), Mimic.Join(), Mimic.Join() };
        foreach (VRCPlayerApi player in players)
        {
            Mimic.Become(player);
            Interact();
        }
        Mimic.Deliver();
        Assert.AreEqual(3, score);
    }

    [UdonTest]
    public void TheScoreOutlivesItsOwner()
    {
        VRCPlayerApi host = Mimic.Join();
        Interact();
        Mimic.Deliver();
        Mimic.Become(Mimic.Join());
        Mimic.Leave(host);
        Interact();
        Assert.AreEqual("Score: 2", label);
    }
}
#endif
