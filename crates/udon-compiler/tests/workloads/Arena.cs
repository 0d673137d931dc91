using UdonSharp;
using UnityEngine;

// Calls between behaviours, and reads of their fields.
public class Arena : UdonSharpBehaviour
{
    Fighter[] fighters = new Fighter[8];

    int Work()
    {
        for (int i = 0; i < fighters.Length; i++)
        {
            fighters[i] = TestWorld.Add<Fighter>(TestWorld.Create("Fighter"));
            fighters[i].team = i % 2;
        }
        int total = 0;
        for (int round = 0; round < 10; round++)
            foreach (Fighter attacker in fighters)
                for (int i = 0; i < fighters.Length; i++)
                {
                    if (fighters[i].team == attacker.team || fighters[i].health <= 0) continue;
                    fighters[i].Hurt(attacker.team + round);
                    total += fighters[i].health;
                }
        return total;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(52480, Work());
}

public class Fighter : UdonSharpBehaviour
{
    public int team, health = 200, armour = 2;

    public void Hurt(int damage) => health = Mathf.Max(0, health - Absorb(damage));

    int Absorb(int damage) => damage > armour ? damage - armour : 0;
}
