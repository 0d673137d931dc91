// Runs each case of cases.json twice in its own world, and writes outcomes.json.
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace StandIn
{
    static class Program
    {
        static void Main()
        {
            // Numbers must not follow the person's language.
            var comma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            comma.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = comma;
            File.WriteAllText("writable", "");
            File.WriteAllText("read-only", "");
            File.SetAttributes("read-only", FileAttributes.ReadOnly);

            var asText = new JsonSerializerSettings { DateParseHandling = DateParseHandling.None };
            var cases = JsonConvert.DeserializeObject<JArray>(File.ReadAllText("cases.json"), asText);
            File.WriteAllText("outcomes.json", new JArray(cases.Select(one =>
            {
                Case.Fill(new World(), one["world"]);
                var piece = typeof(Program).Assembly.GetType((string)one["class"]).GetMethod("Execute");
                return new JObject { ["first"] = Run(piece), ["second"] = Run(piece) };
            })).ToString());
            File.SetAttributes("read-only", FileAttributes.Normal);
        }

        static JObject Run(MethodInfo piece)
        {
            JToken result;
            try
            {
                result = JToken.FromObject(piece.Invoke(null, null));
            }
            catch (TargetInvocationException thrown)
            {
                result = "Runtime error: " + thrown.InnerException.Message;
            }
            var outcome = Case.Outcome(World.Now);
            outcome["result"] = result;
            return outcome;
        }
    }
}
