public partial class Door
{
    [UdonTest]
    public void ALateJoinerSeesItOpen()
    {
        leaf = TestWorld.Create("Leaf");
        Mimic.Explore(50);
        Mimic.Join();
        Mimic.Become(Mimic.Join());
        Interact();
        Mimic.Deliver();

        Mimic.Become(Mimic.Join());
        Mimic.Deliver();
        Assert.IsFalse(leaf.activeSelf);
    }
}
